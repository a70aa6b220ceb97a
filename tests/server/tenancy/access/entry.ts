import type { Endpoint } from '../../../../src/contract/api/endpoint.ts'

/** Each calls with one company in the path. Technicians and MSP sessions are its provider's. */
export const KINDS = [
  'nobody',
  'user',
  'admin',
  'another company’s admin',
  'a manager without supervision',
  'a manager of the company itself',
  'a read-only MSP session',
  'a writing MSP session',
  'a read-only MSP session for all customers',
  'a writing MSP session for all customers',
  'an admin technician',
  'a responder',
  'a read-only technician',
  'a technician of another group',
  'the operator',
  // Last, since a new partner key ends the MSP sessions.
  'a supervising manager',
] as const

export type Kind = (typeof KINDS)[number]

const OUTSIDERS: Kind[] = [
  'another company’s admin',
  'a manager without supervision',
  'the operator',
]
const STAFF: Kind[] = ['admin', 'a manager of the company itself']
const IN_PERSON: Kind[] = [...STAFF, 'a supervising manager', 'an admin technician']
const ADMINS: Kind[] = [
  ...IN_PERSON,
  'a writing MSP session',
  'a writing MSP session for all customers',
]
const MANAGERS = KINDS.filter((kind) => kind.includes('manager'))
const TECHNICIANS = KINDS.filter((kind) => /technician|responder/.test(kind))
const READ_ONLY = KINDS.filter((kind) => kind.includes('read-only'))

/** Who gets past the guards. Written apart from the server's levels, so that it checks them. */
export const WHO = {
  anyone: [...KINDS],
  /** No session will do: it takes an API key. */
  keyHolders: [],

  // For a path that names a company.
  readers: [...ADMINS, 'user', 'a responder', ...READ_ONLY],
  writers: [...ADMINS, 'user', 'a responder'],
  admins: ADMINS,
  adminsInPerson: IN_PERSON,
  staff: STAFF,
  owners: ['admin'],

  // For a path that names none, where each caller acts on their own.
  anySession: KINDS.filter((kind) => kind !== 'nobody'),
  anyPerson: [...STAFF, ...OUTSIDERS, ...TECHNICIANS, 'user', 'a supervising manager'],
  anyStaff: [...STAFF, ...OUTSIDERS, 'a supervising manager'],
  anyOwner: ['admin', 'another company’s admin', 'the operator'],
  anyWriter: KINDS.filter((kind) => kind !== 'nobody' && !kind.includes('read-only MSP')),
  operator: ['the operator'],
  anyManager: MANAGERS,
  anyTechnician: [
    ...MANAGERS,
    ...TECHNICIANS,
    ...KINDS.filter((kind) => kind.includes('all customers')),
  ],
} satisfies Record<string, Kind[]>

/**
 * A file in `entries/` exports a list of these as `entries`. The walk sends no body and ids that
 * match nothing, so a caller who is let in may get any answer but 401, 403 or 5xx.
 */
export type Entry = [
  endpoint: Pick<Endpoint, 'method' | 'path'>,
  allowed: Kind[],
  options?: {
    /** `'self'` stands for the caller's own user id. */
    params?: Record<string, string | number>
    /** For a guard that the handler applies, once the body has passed its shape. */
    body?: unknown
    /** The scope that lets an API key in. Without it, a key with every scope is refused. */
    scope?: string
    /** For a handler that takes seconds and checks no access of its own. */
    skipsHandler?: true
  },
]
