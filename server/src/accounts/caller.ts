import type { CompanyRow } from '../companies/tables.ts'
import type { Role } from './tables.ts'

/** Who is behind a token. */
export interface Caller {
  userId: number
  role: Role
  /** The caller's own company. A handler acts on its call's `company` instead. */
  home: CompanyRow
  jti: string
  keepLogin: boolean
  tokenExpiresAt: Date
}

export interface CompanyReference {
  id?: number
  uuid?: string
}

/** The one place that decides which company a caller may act on. */
export function reachableCompany(caller: Caller, named: CompanyReference): CompanyRow | undefined {
  const { home } = caller
  const { id = home.id, uuid = home.uuid } = named
  return id === home.id && uuid.toLowerCase() === home.uuid ? home : undefined
}
