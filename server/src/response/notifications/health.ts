import { sql } from 'kysely'
import type { Message } from '../../../../src/contract/i18n/message.ts'
import type { FeedRow } from '../../intel/feeds/tables.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { jobQueue } from '../../platform/jobs/queue.ts'
import type { Services } from '../../platform/services/services.ts'
import type { HealthEvent, NamedCompany } from '../alerts/events.ts'
import { healthMailJob } from '../alerts/health-mails.ts'
import { channelsHearing, type RoutedChannel } from '../alerts/routed-channels.ts'
import { queueEvents } from '../webhooks/queue-events.ts'

/** One failure is often a hiccup that the next attempt mends. */
const FAILURES_TO_ALERT = 2
const MAILS_AT_ONCE = 500

export interface Silence {
  company_id: number
  id: string
  name: string
  last_seen_at: Date
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => number): Map<number, Item[]> {
  const groups = new Map<number, Item[]>()
  for (const item of items) {
    const group = groups.get(keyOf(item))
    if (group) group.push(item)
    else groups.set(keyOf(item), [item])
  }
  return groups
}

function companiesAmong({ db }: Services, ids: number[]): Promise<NamedCompany[]> {
  return db
    .selectFrom('companies')
    .select(['id', 'uuid', 'name'])
    .where(sql<boolean>`id = any(${ids}::int[])`)
    .execute()
}

async function healthChannels({ db }: Services, ids: number[]): Promise<RoutedChannel[]> {
  return (await channelsHearing(db, ids)).filter(({ health }) => health)
}

async function queueMails({ db, use }: Services, mails: HealthEvent[][]): Promise<void> {
  for (let from = 0; from < mails.length; from += MAILS_AT_ONCE) {
    await use(jobQueue).enqueueAll(db, healthMailJob, mails.slice(from, from + MAILS_AT_ONCE))
  }
}

/** `services.db` is the transaction that recorded them, so each is alerted once. */
export async function alertOfSilences(services: Services, silences: Silence[]): Promise<void> {
  if (silences.length === 0) return
  const timestamp = services.clock.now().toISOString()
  const byCompany = groupBy(silences, ({ company_id }) => company_id)
  const ids = [...byCompany.keys()]
  const events = new Map<number, HealthEvent[]>()
  for (const company of await companiesAmong(services, ids)) {
    const own = (byCompany.get(company.id) ?? []).map(({ id, name, last_seen_at }): HealthEvent => {
      const collector = { id, name, last_seen_at: last_seen_at.toISOString() }
      return { type: 'collector.silent', timestamp, data: { company, collector } }
    })
    events.set(company.id, own)
  }
  await queueMails(services, [...events.values()])
  const due = (await healthChannels(services, ids)).flatMap((channel) =>
    (events.get(channel.company_id) ?? []).map((event) => ({ channel, event })),
  )
  await queueEvents(services.db, services, due)
}

/** Counts a refresh, in its transaction. `error` is null for one that went well. */
export async function noteFeedOutcome(
  services: Services,
  { id, name }: Pick<FeedRow, 'id' | 'name'>,
  error: Message | null,
  companyIds: number[],
): Promise<void> {
  const { db, clock } = services
  const { failures } = await acrossCompanies(db)
    .updateTable('feeds')
    .set({ failures: error ? sql`failures + 1` : 0 })
    .where('id', '=', id)
    .returning('failures')
    .executeTakeFirstOrThrow()
  if (!error || failures !== FAILURES_TO_ALERT) return

  const eventFor = (company: NamedCompany, other_companies = 0): HealthEvent => ({
    type: 'feed.failing',
    timestamp: clock.now().toISOString(),
    data: { company, feed: { id, name, error }, other_companies },
  })
  const companies = await companiesAmong(services, companyIds)
  await queueMails(
    services,
    companies.map((company) => [eventFor(company)]),
  )
  // A public feed fails for all of a provider's customers at once, which is one piece of news.
  const byChannel = groupBy(await healthChannels(services, companyIds), (one) => one.webhook_id)
  const byId = new Map(companies.map((company) => [company.id, company]))
  const due = [...byChannel.values()].flatMap(([channel, ...others]) => {
    const company = channel && byId.get(channel.company_id)
    return company ? [{ channel, event: eventFor(company, others.length) }] : []
  })
  await queueEvents(db, services, due)
}
