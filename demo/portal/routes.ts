import { msg, type Message } from '../../src/core/i18n/message.ts'
import type { Attributes } from './dom.ts'
import type { FrameName } from './frames/frames.ts'

export interface RouteInput {
  params: Record<string, string>
  query: URLSearchParams
}

export interface Route {
  /** Matched exactly; `:name` stands for one segment. */
  path: string
  title: Message
  frame: FrameName
  tag: `sonde-${string}`
  attributes?: (input: RouteInput) => Attributes
  inNavigation?: true
}

export interface Match {
  route: Route
  params: Record<string, string>
}

function account(path: string, title: Message, tag: Route['tag'], view: string): Route {
  return { path: `/account/${path}`, title, frame: 'account', tag, attributes: () => ({ view }) }
}

function wizard(path: string, title: Message): Route {
  const frame = path.startsWith('/start') ? 'tutorial' : 'application'
  return { path, title, frame, tag: 'sonde-collector-wizard', attributes: () => ({ view: path }) }
}

export const ROUTES: Route[] = [
  account('login', msg('Sign in'), 'sonde-login', 'password'),
  account('sign-up', msg('Sign up'), 'sonde-sign-up', 'form'),
  account('sign-up/success', msg('Account created'), 'sonde-sign-up', 'success'),
  {
    path: '/dashboard',
    title: msg('Dashboard'),
    frame: 'application',
    tag: 'sonde-dashboard',
    attributes: ({ query }) => ({ period: query.get('period') ?? undefined }),
    inNavigation: true,
  },
  wizard('/start', msg('Get started')),
  wizard('/start/gateways', msg('Gateways')),
  { ...wizard('/advance-tutorial/gateways', msg('Gateways')), inNavigation: true },
]

function paramsOf(pattern: string, path: string): Record<string, string> | undefined {
  const wanted = pattern.split('/')
  const given = path.replace(/(.)\/$/, '$1').split('/')
  if (wanted.length !== given.length) return undefined

  const params: Record<string, string> = {}
  for (const [index, segment] of given.entries()) {
    const expected = wanted[index] ?? ''
    if (expected.startsWith(':') && segment) params[expected.slice(1)] = segment
    else if (expected !== segment) return undefined
  }
  return params
}

export function findRoute(path: string): Match | undefined {
  for (const route of ROUTES) {
    const params = paramsOf(route.path, path)
    if (params) return { route, params }
  }
  return undefined
}
