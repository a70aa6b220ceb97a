import { array, enums, integer, optional, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { text } from './shapes.ts'

export const MAX_APPLICATION_NOTE = 1000

/** `approved`: the company has a customer manager. */
const standing = type({ status: enums(['none', 'pending', 'declined', 'approved']) })

const application = type({
  company_id: integer(),
  company_name: string(),
  email: string(),
  note: string(),
  created_at: string(),
})

export type ProviderStanding = Infer<typeof standing>['status']
export type ProviderApplication = Infer<typeof application>

/** Of the caller's own company. */
export const getProviderApplication = endpoint({
  method: 'GET',
  path: '/provider_application',
  reply: standing,
})

/** Once approved, the admin who asked is a customer manager. The operator needs no approval. */
export const applyAsProvider = endpoint({
  method: 'POST',
  path: '/provider_application',
  body: type({ note: optional(text(MAX_APPLICATION_NOTE)) }),
  reply: standing,
})

export const withdrawProviderApplication = endpoint({
  method: 'DELETE',
  path: '/provider_application',
})

/** The 200 that have waited longest. */
export const listProviderApplications = endpoint({
  method: 'GET',
  path: '/provider_applications',
  reply: type({ applications: array(application) }),
})

export const approveProvider = endpoint({
  method: 'POST',
  path: '/provider_applications/:applicant/approval',
})

export const declineProvider = endpoint({
  method: 'DELETE',
  path: '/provider_applications/:applicant',
})
