import { randomUUID } from 'node:crypto'
import { Readable } from 'node:stream'
import type { Updateable } from 'kysely'
import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import { MINUTE } from '../../../../src/contract/rules/wall-clock.ts'
import { UnreadableFile } from '../../parsing/files/unreadable-file.ts'
import type { Indicator } from '../../parsing/indicators/indicator.ts'
import { PROSE } from '../../parsing/lists/formats/plain.ts'
import { readIndicators, skippedEntries } from '../../parsing/lists/read-indicators.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { isDiskFull } from '../../platform/database/outage.ts'
import type { Database, Tables } from '../../platform/database/tables.ts'
import { translate } from '../../platform/http/translation.ts'
import type { JobKind } from '../../platform/jobs/kind.ts'
import { jobQueue } from '../../platform/jobs/queue.ts'
import { OutboundFailure } from '../../platform/outbound/failure.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { replaceSource, Superseded } from '../indicators/replace-source.ts'
import { refreshReference } from '../reference/refresh.ts'
import { lostSecret, openAccess, publicAccess, type Access } from './access.ts'
import { carriedOver } from './carry-over.ts'
import { publicFeed } from './catalogue.ts'
import { download } from './download.ts'
import { checkEmptyReply, NOT_A_LIST } from './empty-reply.ts'
import { AccessRefused } from './request.ts'
import { feedSettings } from './settings.ts'
import type { FeedRow } from './tables.ts'

type Outcome = Updateable<Tables['feeds']>

declare module '../../platform/services/services.ts' {
  interface Hooks {
    /** `services.db` is the transaction that stores the outcome. */
    feedChecked(
      services: Services,
      feed: FeedRow,
      error: Message | null,
      companyIds: number[],
    ): Promise<void>
  }
}

const RETRY_MINUTES = 60
const LONGEST_REFRESH_MS = 15 * MINUTE

/** Replaces whichever refresh was queued. `services.db` must be a transaction. */
export async function scheduleRefresh(
  services: Services,
  feedId: string,
  dueAt: Date,
): Promise<void> {
  const { db } = services
  const turn = randomUUID()
  const feed = await acrossCompanies(db)
    .updateTable('feeds')
    .set({ turn, due_at: dueAt })
    .where('id', '=', feedId)
    .returning('company_id')
    .executeTakeFirst()
  const companyId = feed?.company_id ?? undefined
  await services.use(jobQueue).enqueue(db, refreshJob, { feedId, turn }, { dueAt, companyId })
}

/**
 * The queue is emptied when the secret is lost, and no refresh would then queue the next. A feed
 * that a migration made has had none.
 */
export async function resumeSchedules(services: Services): Promise<void> {
  const everywhere = acrossCompanies(services.db)
  const queued = everywhere.selectFrom('jobs').select('id').where('kind', '=', refreshJob.name)
  const feeds = await everywhere
    .selectFrom('feeds')
    .select(['id', 'due_at'])
    .where((where) =>
      where.or([
        where('turn', 'is not', null).and(where.not(where.exists(queued))),
        where('turn', 'is', null).and('inherited', '=', true),
      ]),
    )
    .execute()
  for (const { id, due_at } of feeds) {
    const dueAt = due_at ?? services.clock.now()
    await services.db.transaction().execute((db) => scheduleRefresh({ ...services, db }, id, dueAt))
  }
}

async function sealedKeyOf(db: Database, { id, company_id }: FeedRow): Promise<string | undefined> {
  if (company_id === null) return undefined
  const stored = await forCompany(db, company_id)
    .selectFrom('feed_keys')
    .select('key')
    .where('feed_id', '=', id)
    .executeTakeFirst()
  return stored?.key
}

async function accessTo(services: Services, feed: FeedRow): Promise<Access> {
  const entry = publicFeed(feed.catalogue_id)
  const access = entry
    ? publicAccess(services, entry, await sealedKeyOf(services.db, feed))
    : openAccess(services, feed.access)
  if (access) return access
  // One that was stopped keeps its reason.
  throw !feed.access && feed.error ? new OutboundFailure(feed.error) : lostSecret()
}

async function update(services: Services, feed: FeedRow, signal: AbortSignal): Promise<Outcome> {
  const reply = await download(services, feed, await accessTo(services, feed), signal)
  const entry = publicFeed(feed.catalogue_id)
  // Before the feed is stored, so that its entries are vetted from the first.
  if (entry) await refreshReference(services, services.settings.read(feedSettings).mirror, signal)
  const current = { error: null, inherited: false, updated_at: services.clock.now() }
  if (!reply) return current
  const { batches, tally } = readIndicators(Readable.from([reply.body]), {
    defaultThreat: feed.threat,
    mayBeEmpty: true,
  })
  const checked = async function* (): AsyncGenerator<Indicator[]> {
    for await (const batch of batches) {
      signal.throwIfAborted()
      // Such as an error that names the caller's address, or a page for help.
      if (tally.format === PROSE) throw new UnreadableFile(NOT_A_LIST)
      yield batch
    }
    if (tally.indicators === 0) checkEmptyReply(feed, reply, tally)
    if (entry?.keepDays && !feed.inherited) yield* carriedOver(services, feed.id, entry.keepDays)
  }
  const { indicators } = await replaceSource(services, feed.id, checked())
  return {
    ...current,
    etag: reply.etag ?? null,
    last_modified: reply.lastModified ?? null,
    indicators,
    rejected: tally.rejected,
    skipped: JSON.stringify(skippedEntries(tally)),
  }
}

function reasonFor(services: Services, feed: FeedRow, error: unknown): Message {
  if (error instanceof OutboundFailure) return error.reason
  if (error instanceof UnreadableFile) {
    // A reason that quotes the reply could show a key that the host echoed.
    return error.reason.values?.start ? NOT_A_LIST : error.reason
  }
  if (isDiskFull(error)) return msg('The server’s disk is full, so the feed could not be stored.')
  services.log.error(`The feed ${feed.id} could not be stored`, error)
  return msg('The feed could not be stored.')
}

async function companiesUsing({ db }: Services, feed: FeedRow): Promise<number[]> {
  if (feed.company_id !== null) return [feed.company_id]
  if (!publicFeed(feed.catalogue_id)) return []
  const rows = await acrossCompanies(db)
    .selectFrom('source_subscriptions')
    .select('company_id')
    .where('source_id', '=', feed.id)
    .execute()
  return rows.map((row) => row.company_id)
}

/** Each run queues the next, for as long as a company uses the feed. */
export const refreshJob: JobKind<{ feedId: string; turn: string }> = {
  name: 'feed-refresh',
  concurrency: 4,
  perCompany: 1,
  timeoutMs: LONGEST_REFRESH_MS + 5 * MINUTE,
  // Giving up would end the schedule.
  maxAttempts: Infinity,

  async run({ feedId, turn }, { services, signal }) {
    const feed = await acrossCompanies(services.db)
      .selectFrom('feeds')
      .selectAll()
      .where('id', '=', feedId)
      .executeTakeFirst()
    if (feed?.turn !== turn || (await companiesUsing(services, feed)).length === 0) return

    const deadline = AbortSignal.timeout(LONGEST_REFRESH_MS)
    const outcome = await update(services, feed, AbortSignal.any([signal, deadline])).catch(
      async (cause: unknown): Promise<Outcome> => {
        signal.throwIfAborted()
        if (cause instanceof Superseded) return {}
        const error = deadline.aborted
          ? msg('The host took too long to answer.')
          : reasonFor(services, feed, cause)
        services.log.warn(
          `The feed ${feed.catalogue_id ?? feed.id} was not updated: ${translate('en', error)}`,
        )
        if (!feed.inherited || !(cause instanceof AccessRefused)) return { error }
        await replaceSource(services, feed.id, [])
        return { error, inherited: false, indicators: 0, rejected: 0, updated_at: null }
      },
    )
    const now = services.clock.now()
    const minutes = Math.min(feed.refresh_minutes, outcome.error ? RETRY_MINUTES : Infinity)
    await services.db.transaction().execute(async (db) => {
      const { numUpdatedRows } = await acrossCompanies(db)
        .updateTable('feeds')
        .set({ ...outcome, checked_at: now })
        .where('id', '=', feedId)
        .where('turn', '=', turn)
        .executeTakeFirstOrThrow()
      if (numUpdatedRows === 0n) return
      await scheduleRefresh({ ...services, db }, feedId, new Date(now.getTime() + minutes * MINUTE))
      if (outcome.error === undefined) return
      const companyIds = await companiesUsing({ ...services, db }, feed)
      await services.hooks.feedChecked({ ...services, db }, feed, outcome.error, companyIds)
    })
    for (const id of await companiesUsing(services, feed)) services.live.publish(id, ['intel'])
  },
}
