import { array, integer, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'

/** `id` is that of the provider's company. */
const supervisor = type({ id: integer(), name: string(), since: string() })

const receivedRequest = type({
  id: integer(),
  provider_name: string(),
  /** The address of the customer manager who asked. */
  requested_by: string(),
  expires_at: string(),
})

const supervision = type({ supervisors: array(supervisor), requests: array(receivedRequest) })

export type Supervisor = Infer<typeof supervisor>
export type ReceivedRequest = Infer<typeof receivedRequest>
export type Supervision = Infer<typeof supervision>

export const getSupervision = endpoint({
  method: 'GET',
  path: '/companies/:companyId/supervision',
  reply: supervision,
})

export const acceptSupervision = endpoint({
  method: 'POST',
  path: '/companies/:companyId/supervision/requests/:id/acceptance',
})

export const declineSupervision = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/supervision/requests/:id',
})

export const endSupervision = endpoint({
  method: 'DELETE',
  path: '/companies/:companyId/supervision/supervisors/:provider',
})
