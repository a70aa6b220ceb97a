import { atom, computed } from 'nanostores'
import type { Company } from '../../../contract/api/user.ts'
import type { AnyEndpoint, AnyInput, Call } from '../client/call.ts'
import type { Session } from './types.ts'

/** The same session acting on one company, while the rest of the page stays on its own. */
export function sessionAt(session: Session, company: Company): Session {
  const sharedValues = new Map<unknown, unknown>()
  const send = session.call as (endpoint: AnyEndpoint, input: AnyInput) => Promise<unknown>
  const named = { companyId: company.id, companyUuid: company.uuid }
  const scoped: Session = {
    ...session,
    $company: atom(company),
    $user: computed(session.$user, (user) => user && { ...user, impersonated_company: company }),
    call: ((endpoint: AnyEndpoint, input?: AnyInput) =>
      send(endpoint, { ...input, params: { ...named, ...input?.params } })) as Call,
    shared<Value>(create: (session: Session) => Value): Value {
      if (!sharedValues.has(create)) sharedValues.set(create, create(scoped))
      return sharedValues.get(create) as Value
    },
  }
  return scoped
}
