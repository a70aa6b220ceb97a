import type { IncidentChange } from '../../incidents/store/tables.ts'
import type { Database } from '../../platform/database/tables.ts'
import { translate } from '../../platform/http/translation.ts'
import { PermanentError, type JobKind } from '../../platform/jobs/kind.ts'
import { jobQueue } from '../../platform/jobs/queue.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { incidentEvent, type AlertEvent } from '../alerts/events.ts'
import { channelsHearing, type RoutedChannel } from '../alerts/routed-channels.ts'
import { reaches, summariser } from '../alerts/summary.ts'
import { deliver, findWebhook } from './delivery.ts'
import { awaitsCode } from './mail-address.ts'

const EVENTS_AT_ONCE = 100

interface QueuedEvent {
  /** The channel's company. The event names the one that it is about. */
  companyId: number
  webhookId: number
  /** An `AlertEvent` as JSON. It takes the channel's format at each attempt. */
  body: string
}

export const webhookJob: JobKind<QueuedEvent> = {
  name: 'webhook',
  concurrency: 64,
  perCompany: 4,
  timeoutMs: 30_000,
  // About a month, as for mail.
  maxAttempts: 810,

  async run({ companyId, webhookId, body }, attempt) {
    const db = forCompany(attempt.services.db, companyId)
    const event = JSON.parse(body) as AlertEvent
    const webhook = await findWebhook(db, webhookId)
    if (!webhook?.enabled || (await awaitsCode(db, webhook))) return
    const channels = await channelsHearing(db, [event.data.company.id])
    if (!channels.some((one) => one.webhook_id === webhookId && one.lowest_severity)) return
    const { problem, isFinal } = await deliver(db, webhook, event, attempt)
    if (!problem) return
    const cause = `Webhook ${webhookId}: ${translate('en', problem)}`
    throw isFinal ? new PermanentError(cause) : new Error(cause)
  },
}

export async function queueEvents(
  db: Database,
  services: Services,
  due: { channel: RoutedChannel; event: AlertEvent }[],
): Promise<void> {
  for (const companyId of new Set(due.map(({ channel }) => channel.owner_id))) {
    const own = due.filter(({ channel }) => channel.owner_id === companyId)
    for (let from = 0; from < own.length; from += EVENTS_AT_ONCE) {
      const payloads = own.slice(from, from + EVENTS_AT_ONCE).map(({ channel, event }) => ({
        companyId,
        webhookId: channel.webhook_id,
        body: JSON.stringify(event),
      }))
      await services.use(jobQueue).enqueueAll(db, webhookJob, payloads, { companyId })
    }
  }
}

function hears({ format, lowest_severity }: RoutedChannel, change: IncidentChange): boolean {
  if (!lowest_severity || change.incident.sample) return false
  // A ticket follows its incident, so it hears of every rise, not only the one over the threshold.
  const counted = format === 'mail' ? { ...change, earlierSeverity: undefined } : change
  return reaches(counted, lowest_severity)
}

export async function queueWebhooks(
  db: CompanyDb,
  services: Services,
  changes: IncidentChange[],
): Promise<void> {
  const channels = await channelsHearing(db, [db.companyId])
  const heard = changes.filter((change) => channels.some((channel) => hears(channel, change)))
  if (heard.length === 0) return
  const summarise = await summariser(db, services, heard)
  const due = heard.flatMap((change) => {
    const event = incidentEvent(change, summarise(change.incident), services.clock.now())
    return channels.filter((one) => hears(one, change)).map((channel) => ({ channel, event }))
  })
  await queueEvents(db, services, due)
}
