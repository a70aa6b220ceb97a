import { array, boolean, enums, integer, optional, string, type, type Infer } from 'superstruct'
import { OFFBOARDING_KINDS } from '../rules/offboarding.ts'
import { endpoint } from './endpoint.ts'
import { INVITABLE_ROLES } from './invitations.ts'

const item = type({
  kind: enums(OFFBOARDING_KINDS),
  /** Empty where a company has only one of the kind. */
  names: array(string()),
  /** False for what goes on, and needs an admin's look. */
  ended: boolean(),
})

/** What ended with the access of a person or a provider. */
const offboarding = type({
  id: integer(),
  /** A person's address or a provider's name; several, if they were dealt with at once. */
  party: string(),
  created_at: string(),
  items: array(item),
})

const preview = type({ items: array(item) })

export type OffboardingItem = Infer<typeof item>
export type Offboarding = Infer<typeof offboarding>
export type OffboardingPreview = Infer<typeof preview>

/** Those not yet dismissed, newest first. */
export const listOffboardings = endpoint({
  method: 'GET',
  path: '/companies/:companyId/offboardings',
  reply: type({ offboardings: array(offboarding) }),
})

/** The audit log keeps what was ended. */
export const dismissOffboarding = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/offboardings/:id',
})

/** What would end if the user were removed, or given `role`. */
export const previewMemberOffboarding = endpoint({
  method: 'GET',
  path: '/companies/:companyId/users/:id/offboarding',
  query: type({ role: optional(enums(INVITABLE_ROLES)) }),
  reply: preview,
})

/** What would end with this provider's supervision. */
export const previewProviderOffboarding = endpoint({
  method: 'GET',
  path: '/companies/:companyId/supervision/supervisors/:provider/offboarding',
  reply: preview,
})

/** The same, for the provider. It is refused as the release itself would be. */
export const previewRelease = endpoint({
  method: 'GET',
  path: '/customers/:customer/offboarding',
  reply: preview,
})
