import type { SessionUser } from '../../src/core/session/user.ts'
import { findRoute, type Match } from './routes.ts'

export const LOGIN = '/account/login'
export const DASHBOARD = '/dashboard'

export interface Visit {
  url: URL
  user: Pick<SessionUser, 'uid' | 'role' | 'show_tutorial' | 'isMsp'> | undefined
  /** Where a signed-out visitor was heading. */
  referrer?: string
}

export interface Redirect {
  redirect: string
  referrer?: string
}

type Guard = (visit: Visit, match: Match | undefined) => Redirect | undefined

function isUnder(path: string, prefix: string): boolean {
  return path === prefix || path.startsWith(`${prefix}/`)
}

export function localPathOf(url: URL): string {
  // A path that starts with two slashes would read as another host.
  return url.pathname.replace(/^\/+/, '/') + url.search + url.hash
}

const publicPages: Guard = ({ url, user, referrer }, match) => {
  if (!isUnder(url.pathname, '/account')) return undefined
  if (user) return { redirect: referrer ?? '/' }
  return match ? undefined : { redirect: LOGIN, referrer }
}

const signedInPages: Guard = ({ url, user }) => {
  if (user || isUnder(url.pathname, '/account')) return undefined
  return { redirect: LOGIN, referrer: localPathOf(url) }
}

const tutorial: Guard = ({ url, user }, match) => {
  if (!user) return undefined
  const path = url.pathname
  if (match?.route.path === '/start')
    return user.show_tutorial && !user.isMsp ? undefined : { redirect: '/' }
  const isExempt = user.isMsp || isUnder(path, '/start') || path === '/aws-confirmation'
  return user.show_tutorial && !isExempt ? { redirect: '/start' } : undefined
}

const home: Guard = ({ url }) => (url.pathname === '/' ? { redirect: DASHBOARD } : undefined)

/** The first guard that objects decides. */
const GUARDS = [publicPages, signedInPages, tutorial, home]

/** Follows the guards' redirects to the page that this visitor may see. */
export function admit(visit: Visit): Visit & { match: Match | undefined } {
  const match = findRoute(visit.url.pathname)
  for (const guard of GUARDS) {
    const objection = guard(visit, match)
    if (!objection) continue
    const url = new URL(objection.redirect, visit.url)
    return admit({ url, user: visit.user, referrer: objection.referrer })
  }
  return { ...visit, match }
}
