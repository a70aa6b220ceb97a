import { enterFromMarketplace } from '../../src/core/marketplace/aws-login.ts'
import type { Session } from '../../src/core/session/types.ts'
import { localPathOf } from './guards.ts'

function checked(session: Session): Promise<void> {
  return new Promise((resolve) => {
    const stop = session.$status.subscribe((status) => {
      if (status !== 'signed-in' && status !== 'signed-out') return
      queueMicrotask(() => stop())
      resolve()
    })
  })
}

function afterPartnerEntry({ searchParams: query, origin }: URL): string {
  const referrer = query.get('referrer') ?? '/'
  const isComplete = query.get('msp_auth_token') && query.get('supervised-company')
  if (!isComplete || !URL.canParse(referrer, origin)) return '/'
  const target = new URL(referrer, origin)
  return target.origin === origin ? localPathOf(target) : '/'
}

/**
 * Hands the opening address to the session, which takes any token out of it, and follows the two
 * addresses that are entrances rather than pages.
 */
export async function arrive(session: Session): Promise<void> {
  const opened = new URL(location.href)
  const moveTo = (path: string): void => history.replaceState(history.state, '', path)
  moveTo(session.consumeUrl(opened.href))

  if (opened.pathname === '/account/msp-redirection') moveTo(afterPartnerEntry(opened))
  if (opened.pathname === '/account/aws-login') {
    await checked(session)
    moveTo(enterFromMarketplace(session, Object.fromEntries(opened.searchParams)))
  }
}
