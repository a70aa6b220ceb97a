import { endSupervision } from '../accounts/end-sessions.ts'
import { notFound } from '../http/refusal.ts'
import type { Call, SignedIn } from '../http/route.ts'
import { auditBoth, type Parties } from './record.ts'

/** Ends a supervision from either side. */
export async function partWays(call: Call & SignedIn, parties: Parties): Promise<void> {
  const { services } = call
  const { provider, customer } = parties
  if (!(await endSupervision(services, provider.id, customer.id))) throw notFound()
  await auditBoth(call, 'supervision_ended', parties)
  for (const { id } of [provider, customer]) services.live.publish(id, ['company'])
}
