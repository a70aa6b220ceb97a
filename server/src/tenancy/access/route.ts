import type { Endpoint } from '../../../../src/contract/api/endpoint.ts'
import type { KeyScope } from '../../../../src/contract/rules/key-scopes.ts'
import type { Call } from '../../platform/http/call.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import type { CompanyRow } from '../companies/tables.ts'
import type { Caller } from '../sessions/caller.ts'
import type { Level } from './levels.ts'

/** No session is needed. A `key` route checks its own API key, which it finds in `bearer`. */
type OpenAccess = 'public' | 'key'

/** Who may call. `LEVELS` in levels.ts says what each level means. */
export type Access = OpenAccess | Level

interface RouteOptions<Needed extends Access = Access> {
  access: Needed
  /** Though not a GET, it changes none of the company's data: a read-only session may call. */
  reads?: true
  /** An API key with this scope may call too. Without one, no such key may. */
  scope?: KeyScope
  /** The status of a success: by default 200, or 204 where the reply has no body. */
  status?: number
  /** For the API document: other statuses that carry the endpoint's reply, and what they mean. */
  outcomes?: Record<number, string>
  /** Pages on any origin may read the reply. */
  anyOrigin?: true
  /** The body may also be an HTML form's, whose page may be on any origin. */
  form?: true
  /** For scripts written for Lumu: also served at the root, with `{name, detail}` failures. */
  compatible?: true
}

export interface SignedIn {
  caller: Caller
  /** The company named in the path, checked against the caller; else the caller's own. */
  company: CompanyRow
  /** Scoped to that company, and through its share of the connections. */
  db: CompanyDb
}

export interface Route extends RouteOptions {
  endpoint: Endpoint<string, unknown, unknown, unknown>
  handle(call: Call & Partial<SignedIn>): unknown
}

export function successStatus({ status, endpoint }: Route): number {
  return status ?? (endpoint.reply ? 200 : 204)
}

type Answer<Reply> = [Reply] extends [undefined] ? void : Reply

export function route<Path extends string, Query, Body, Reply, Needed extends Access>(
  endpoint: Endpoint<Path, Query, Body, Reply>,
  options: RouteOptions<Needed>,
  handle: (
    call: Call<Path, Query, Body> & (Needed extends OpenAccess ? Partial<SignedIn> : SignedIn),
  ) => NoInfer<Answer<Reply> | Promise<Answer<Reply>>>,
): Route {
  // The dispatcher checks the input against the endpoint before the handler sees it.
  return { ...options, endpoint, handle } as unknown as Route
}
