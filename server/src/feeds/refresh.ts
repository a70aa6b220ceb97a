import { randomUUID } from 'node:crypto'
import { Readable } from 'node:stream'
import { sql } from 'kysely'
import { msg, type Message } from '../../../src/core/i18n/message.ts'
import { MINUTE } from '../../../src/core/rules/wall-clock.ts'
import { UnreadableFile } from '../formats/unreadable-file.ts'
import { translate } from '../http/translation.ts'
import { readIndicators } from '../intel/read-indicators.ts'
import { replaceSource } from '../intel/replace-source.ts'
import type { JobKind } from '../jobs/kind.ts'
import { jobQueue } from '../jobs/queue.ts'
import { OutboundFailure } from '../outbound/failure.ts'
import type { Services } from '../services.ts'
import { lostSecret, openAccess, publicAccess } from './access.ts'
import { publicFeed } from './catalogue.ts'
import { download, type Download } from './download.ts'
import type { FeedRow } from './tables.ts'

const RETRY_MINUTES = 60
const KEYS_TRIED = 3
const LONGEST_REFRESH_MS = 15 * MINUTE

/** Replaces whichever refresh was queued. `services.db` must be a transaction. */
export async function schedule(services: Services, feedId: string, dueAt: Date): Promise<void> {
  const { db } = services
  const turn = randomUUID()
  const feed = await db
    .updateTable('feeds')
    .set({ turn, due_at: dueAt })
    .where('id', '=', feedId)
    .returning('company_id')
    .executeTakeFirst()
  const companyId = feed?.company_id ?? undefined
  await services.use(jobQueue).enqueue(db, refreshJob, { feedId, turn }, { dueAt, companyId })
}

/** The queue is emptied when the secret is lost, and no refresh would then queue the next. */
export async function resumeSchedules(services: Services): Promise<void> {
  const queued = services.db.selectFrom('jobs').select('id').where('kind', '=', refreshJob.name)
  const feeds = await services.db
    .selectFrom('feeds')
    .select(['id', 'due_at'])
    .where('turn', 'is not', null)
    .where(({ not, exists }) => not(exists(queued)))
    .execute()
  for (const { id, due_at } of feeds) {
    const dueAt = due_at ?? services.clock.now()
    await services.db.transaction().execute((db) => schedule({ ...services, db }, id, dueAt))
  }
}

/** One subscriber's bad key must not stop the feed for the others. */
async function downloadFeed(
  services: Services,
  feed: FeedRow,
  signal: AbortSignal,
): Promise<Download | undefined> {
  const entry = publicFeed(feed.catalogue_id)
  if (!entry?.keyUrl) {
    const access = entry ? publicAccess(services, entry) : openAccess(services, feed.access)
    if (!access) throw lostSecret()
    return download(services, feed, access, signal)
  }
  const keys = await services.db
    .selectFrom('feed_keys')
    .select(['company_id', 'key'])
    .where('feed_id', '=', feed.id)
    .orderBy(sql`failed_at nulls first`)
    .limit(KEYS_TRIED)
    .execute()
  let failure: unknown = lostSecret()
  for (const { company_id, key } of keys) {
    try {
      return await download(services, feed, publicAccess(services, entry, key), signal)
    } catch (error) {
      signal.throwIfAborted()
      failure = error
      await services.db
        .updateTable('feed_keys')
        .set({ failed_at: services.clock.now() })
        .where('company_id', '=', company_id)
        .where('feed_id', '=', feed.id)
        .execute()
    }
  }
  throw failure
}

async function update(
  services: Services,
  feed: FeedRow,
  signal: AbortSignal,
): Promise<Partial<FeedRow>> {
  const copy = await downloadFeed(services, feed, signal)
  const current = { error: null, updated_at: services.clock.now() }
  if (!copy) return current
  const { batches, tally } = readIndicators(Readable.from(copy.chunks), {
    defaultThreat: feed.threat,
  })
  const { indicators } = await replaceSource(services, feed.id, batches)
  const validators = { etag: copy.etag ?? null, last_modified: copy.lastModified ?? null }
  return { ...current, ...validators, indicators, rejected: tally.rejected }
}

function reasonFor(services: Services, feed: FeedRow, error: unknown): Message {
  if (error instanceof OutboundFailure) return error.reason
  if (error instanceof UnreadableFile) {
    // A reason that quotes the reply could show a key that the host echoed.
    return error.reason.values?.start ? msg('The reply is not a list of indicators.') : error.reason
  }
  services.log.error(`The feed ${feed.id} could not be stored`, error)
  return msg('The feed could not be stored.')
}

async function companiesUsing({ db }: Services, feed: FeedRow): Promise<number[]> {
  if (feed.company_id !== null) return [feed.company_id]
  if (!publicFeed(feed.catalogue_id)) return []
  const rows = await db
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
    const feed = await services.db
      .selectFrom('feeds')
      .selectAll()
      .where('id', '=', feedId)
      .executeTakeFirst()
    if (feed?.turn !== turn || (await companiesUsing(services, feed)).length === 0) return

    const deadline = AbortSignal.timeout(LONGEST_REFRESH_MS)
    const outcome = await update(services, feed, AbortSignal.any([signal, deadline])).catch(
      (cause: unknown) => {
        signal.throwIfAborted()
        const error = deadline.aborted
          ? msg('The host took too long to answer.')
          : reasonFor(services, feed, cause)
        services.log.warn(
          `The feed ${feed.catalogue_id ?? feed.id} was not updated: ${translate('en', error)}`,
        )
        return { error }
      },
    )
    const now = services.clock.now()
    const minutes = Math.min(feed.refresh_minutes, outcome.error ? RETRY_MINUTES : Infinity)
    await services.db.transaction().execute(async (db) => {
      const { numUpdatedRows } = await db
        .updateTable('feeds')
        .set({ ...outcome, checked_at: now })
        .where('id', '=', feedId)
        .where('turn', '=', turn)
        .executeTakeFirstOrThrow()
      if (numUpdatedRows === 0n) return
      await schedule({ ...services, db }, feedId, new Date(now.getTime() + minutes * MINUTE))
    })
    for (const id of await companiesUsing(services, feed)) services.live.publish(id, ['intel'])
  },
}
