import { brandOf, msg, type Session } from '../../../src/core/index.ts'
import { element } from '../page/dom.ts'
import type { FrameContext } from './frame.ts'

/** The brand of the company's provider, else the operator's logo, else Sonde's mark and a name. */
export function brand({ session, provider }: FrameContext): HTMLElement {
  const branded = brandOf(session.$user.get())
  if (branded) {
    const { name, logo_url: src } = branded
    return element('span', { class: 'brand' }, src ? element('img', { src, alt: name }) : name)
  }
  const alt = session.translate(msg('Logo'))
  const logo = element('img', { src: provider?.logo_url ?? '/favicon.svg', alt })
  const name = provider?.logo_url ? '' : (provider?.name ?? '')
  return element('span', { class: 'brand' }, logo, name)
}

/** Gives the whole page the accent of the signed-in user's provider. */
export function followBrand(session: Session): void {
  session.$user.subscribe((user) => {
    const accent = brandOf(user)?.accent
    const color = accent ? `light-dark(${accent.light},${accent.dark})` : null
    document.documentElement.style.setProperty('--sonde-accent', color)
  })
}
