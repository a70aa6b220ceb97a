import axe from 'axe-core'
import { expect } from 'chai'

/** Checks the element as it stands now, in both themes. */
export async function expectAccessible(element: HTMLElement) {
  for (const theme of ['dark', 'light']) {
    element.setAttribute('theme', theme)
    const root = element.shadowRoot!.querySelector<HTMLElement>('.sonde-root')!
    while (root.dataset.theme !== theme) await new Promise(requestAnimationFrame)
    // Colours are measured once they have stopped fading.
    const fields = element.querySelector('sonde-fields')?.shadowRoot
    const fades = [document, element.shadowRoot, fields]
      .flatMap((tree) => tree?.getAnimations() ?? [])
      .filter((animation) => animation instanceof CSSTransition)
    for (const fade of fades) fade.finish()

    const { violations } = await axe.run(element)
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
    expect(found, `${theme}: ${found.join('\n')}`).to.have.length(0)
  }
}
