import type { CompanyRow } from '../companies/tables.ts'
import type { Caller } from '../sessions/caller.ts'

type Rule = (caller: Caller, isHome: boolean) => boolean

/** Each is asked only about a company that the caller can reach. */
const LEVELS = {
  /** Any session. A read-only one is let in only where the route reads. */
  user: () => true,
  /** A person about their own account: never an MSP session. */
  self: ({ msp }) => !msp,
  /** An admin, a customer manager, a technician with that role, or an MSP session that may write. */
  admin: ({ rights }) => rights === 'admin',
  /** The same, but never an MSP session: the collector key. */
  adminInPerson: ({ rights, msp }) => rights === 'admin' && !msp,
  /** An admin or a customer manager, in person and in their own company: origins, API keys. */
  staff: ({ role }, isHome) => isHome && role !== 'user',
  /** The company's own admin, in person: users, single sign-on, supervision. */
  owner: ({ role }, isHome) => isHome && role === 'admin',
  /** A customer manager, in person and in their own company. */
  manager: ({ role }, isHome) => isHome && role === 'customer_manager',
  /** Anyone who reaches customers. The route reads them through `reachedSupervisions`. */
  technician: ({ grants }, isHome) => isHome && grants.length > 0,
  /** The person who runs this server. */
  operator: ({ isOperator }) => isOperator === true,
} satisfies Record<string, Rule>

export type Level = keyof typeof LEVELS

/** `caller` is the one that `reach` gave for the company. */
export function meets(level: Level, caller: Caller, company: Pick<CompanyRow, 'id'>): boolean {
  const rule: Rule = LEVELS[level]
  return rule(caller, company.id === caller.home.id)
}
