import type { Match, Visit } from './route.ts'
import { findRoute, REDIRECTS } from './routes.ts'

export const LOGIN = '/account/login'
export const DASHBOARD = '/dashboard'

export interface Destination extends Visit {
  /** Undefined where no route has this path. */
  match: Match | undefined
}

interface Redirect {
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

/** The page on which a mailed link is dealt with. */
export function pageOfLink(link: Visit['link']): string | undefined {
  if (link?.reset_password_token) return '/account/reset-password'
  if (link?.invitation_token) return '/account/accept-invitation'
  return link?.confirmation_token && LOGIN
}

const publicPages: Guard = ({ url, user, referrer, hasPurchase }, match) => {
  if (!isUnder(url.pathname, '/account')) return undefined
  if (user) return { redirect: hasPurchase ? '/aws-confirmation' : (referrer ?? '/') }
  return match ? undefined : { redirect: LOGIN, referrer }
}

const signedInPages: Guard = ({ url, user }) => {
  if (user || isUnder(url.pathname, '/account')) return undefined
  return { redirect: LOGIN, referrer: localPathOf(url) }
}

const tutorial: Guard = ({ url: { pathname }, user }) => {
  const isExempt = user?.isMsp || isUnder(pathname, '/start') || pathname === '/aws-confirmation'
  return user?.show_tutorial && !isExempt ? { redirect: '/start' } : undefined
}

const movedPages: Guard = ({ url }) => {
  const path = REDIRECTS.get(url.pathname)
  return path ? { redirect: path + url.search + url.hash } : undefined
}

const restrictedPages: Guard = (visit, match) =>
  match?.route.allows?.({ ...visit, params: match.params }) === false
    ? { redirect: '/' }
    : undefined

/** The first guard that objects decides. */
const GUARDS = [publicPages, signedInPages, tutorial, movedPages, restrictedPages]

/** Follows the guards' redirects to the page that this visitor may see. */
export function admit(visit: Visit): Destination {
  // Someone who is signed in follows a mailed link, or turns it down, before anything else.
  const mailed = visit.user && pageOfLink(visit.link)
  if (mailed) return { ...visit, url: new URL(mailed, visit.url), match: findRoute(mailed) }
  const match = findRoute(visit.url.pathname)
  for (const guard of GUARDS) {
    const objection = guard(visit, match)
    if (!objection) continue
    const url = new URL(objection.redirect, visit.url)
    return admit({ ...visit, url, referrer: objection.referrer })
  }
  return { ...visit, match }
}
