import {
  hasCustomers,
  isAdmin,
  isCustomerManager,
  msg,
  type Message,
} from '../../../src/core/index.ts'
import type { Match, Route, RouteInput } from './route.ts'

const inPerson = ({ user }: RouteInput): boolean => !user?.isMsp
const admin = (input: RouteInput): boolean => inPerson(input) && isAdmin(input.user)
const manager = (input: RouteInput): boolean => inPerson(input) && isCustomerManager(input.user)
const technician = ({ user }: RouteInput): boolean => hasCustomers(user)
const staff = (input: RouteInput): boolean => admin(input) || manager(input)
const adminOrSelf = (input: RouteInput): boolean =>
  admin(input) || (inPerson(input) && input.params.id === String(input.user?.uid))

const filter: Route['attributes'] = ({ url }) => ({ filter: url.search.slice(1) || undefined })

function fromQuery(...names: string[]): Route['attributes'] {
  return ({ url }) =>
    Object.fromEntries(names.map((name) => [name, url.searchParams.get(name) ?? undefined]))
}

function account(path: string, title: Message, tag: Route['tag'], view: string): Route {
  return { path: `/account/${path}`, title, frame: 'account', tag, attributes: () => ({ view }) }
}

function login(path: string, title: Message, view: string): Route {
  const attributes: Route['attributes'] = ({ referrer }) => ({ view, referrer })
  return { ...account(path, title, 'sonde-login', view), attributes }
}

function page(path: string, title: Message, tag: Route['tag'], more?: Partial<Route>): Route {
  return { path, title, frame: 'application', tag, ...more }
}

function settings(path: string, title: Message, tag: Route['tag'], allows: Route['allows']): Route {
  return { path, title, frame: 'settings', tag, allows, menu: 'settings' }
}

function wizard(path: string, title: Message): Route {
  const frame = path.startsWith('/start') ? 'tutorial' : 'application'
  return { path, title, frame, tag: 'sonde-collector-wizard', attributes: () => ({ view: path }) }
}

function upgrade(path: string): Route {
  return page(path, msg('Upgrade'), 'sonde-billing', {
    frame: 'settings',
    allows: admin,
    attributes: ({ params }) => ({ view: 'upgrade', tier: params.tier }),
  })
}

/** Addresses that only lead elsewhere. */
export const REDIRECTS = new Map([
  ['/', '/dashboard'],
  ['/account-setting/billing', '/billing'],
  ['/settings', '/settings/profile'],
])

export const ROUTES: Route[] = [
  login('login', msg('Sign in'), 'password'),
  login('login/sso', msg('Single sign-on'), 'sso'),
  login('login/2fa', msg('Verify Code'), '2fa'),
  login('login/backup-code', msg('Backup Code'), 'backup-code'),
  login('recover', msg('Recover password'), 'recover'),
  {
    ...login('reset-password', msg('Reset password'), 'reset-password'),
    allows: ({ link }) => Boolean(link?.reset_password_token),
  },
  login('accept-invitation', msg('Accept invitation'), 'accept-invitation'),
  account('sign-up', msg('Sign up'), 'sonde-sign-up', 'form'),
  account('sign-up/success', msg('Account created'), 'sonde-sign-up', 'success'),
  page('/aws-confirmation', msg('Associate subscription'), 'sonde-activation-card', {
    frame: 'account',
    attributes: () => ({ view: 'confirmation' }),
  }),

  page('/dashboard', msg('Dashboard'), 'sonde-dashboard', {
    menu: 'home',
    attributes: fromQuery('period', 'labels'),
  }),
  page('/incidents', msg('Incidents'), 'sonde-incidents', {
    menu: 'investigate',
    attributes: filter,
  }),
  page('/incidents/:id', msg('Incident'), 'sonde-incident', {
    attributes: ({ params }) => ({ 'incident-id': params.id }),
  }),
  page('/leads', msg('Leads'), 'sonde-leads', { menu: 'investigate', attributes: filter }),
  page('/machines', msg('Machines'), 'sonde-machines', { menu: 'investigate', attributes: filter }),
  page('/machines/:id', msg('Machine'), 'sonde-machine', {
    attributes: ({ params }) => ({ 'machine-id': params.id }),
  }),
  page('/search', msg('Search'), 'sonde-search', { menu: 'investigate', attributes: filter }),
  page('/spambox', msg('Spambox'), 'sonde-spambox', { menu: 'investigate', badge: true }),
  page('/collectors', msg('Collectors'), 'sonde-collectors', { menu: 'connect' }),
  page('/intelligence', msg('Intelligence'), 'sonde-intelligence', {
    menu: 'connect',
    attributes: fromQuery('view'),
  }),
  page('/labels', msg('Labels'), 'sonde-labels', { menu: 'configure' }),
  page('/queue', msg('Queue'), 'sonde-incident-queue', {
    menu: 'customers',
    allows: technician,
    attributes: filter,
  }),
  page('/overview', msg('Overview'), 'sonde-customer-overview', {
    menu: 'customers',
    allows: technician,
  }),
  page('/health', msg('Health'), 'sonde-customer-health', {
    menu: 'customers',
    allows: technician,
  }),
  page('/reports', msg('Reports'), 'sonde-reports', { menu: 'investigate' }),
  page('/customers', msg('Customers'), 'sonde-customers', { menu: 'customers', allows: manager }),
  page('/playground', msg('Playground'), 'sonde-playground', {
    menu: 'developers',
    allows: staff,
    attributes: ({ url }) => ({ element: url.searchParams.get('element') ?? 'sonde-login' }),
  }),

  {
    ...wizard('/start', msg('Get started')),
    allows: (input) => inPerson(input) && Boolean(input.user?.show_tutorial),
  },
  wizard('/advance-tutorial', msg('Add a collector')),
  ...['/start', '/advance-tutorial'].flatMap((prefix) => [
    wizard(`${prefix}/advance-mode`, msg('Add a collector')),
    wizard(`${prefix}/advance-mode/appliances`, msg('Collector Type')),
    wizard(`${prefix}/gateways`, msg('Gateways')),
    wizard(`${prefix}/appliance-dns`, msg('DNS collector')),
    wizard(`${prefix}/appliance-firewall`, msg('Firewall collector')),
    wizard(`${prefix}/appliance-proxy`, msg('Proxy collector')),
  ]),

  settings('/settings/profile', msg('Profile'), 'sonde-profile', inPerson),
  settings('/settings/users', msg('Users'), 'sonde-users', admin),
  page('/settings/users/:id/edit', msg('Edit user'), 'sonde-profile', {
    frame: 'settings',
    allows: adminOrSelf,
    attributes: ({ params }) => ({ 'user-id': params.id }),
  }),
  settings('/settings/company', msg('Company'), 'sonde-company-settings', staff),
  settings('/brand', msg('Brand'), 'sonde-brand', manager),
  settings('/settings/sso', msg('Single sign-on'), 'sonde-sso-settings', admin),
  settings('/settings/provider', msg('Provider'), 'sonde-provider', staff),
  settings('/settings/technicians', msg('Technicians'), 'sonde-technicians', manager),
  settings('/settings/api-keys', msg('API keys'), 'sonde-api-keys', staff),
  settings('/settings/audit', msg('Audit log'), 'sonde-audit-log', staff),
  settings('/billing', msg('Billing'), 'sonde-billing', undefined),
  upgrade('/upgrade'),
  upgrade('/upgrade/:tier'),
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
