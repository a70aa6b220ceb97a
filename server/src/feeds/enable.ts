import { randomUUID } from 'node:crypto'
import { msg } from '../../../src/core/i18n/message.ts'
import { enableFeed } from '../../../src/core/wire/feeds.ts'
import { checkFields, notFound } from '../http/refusal.ts'
import { route, type Route } from '../http/route.ts'
import { ensureSource, subscribe } from '../intel/subscriptions.ts'
import type { Services } from '../services.ts'
import { sealKey } from './access.ts'
import { publicFeed, type PublicFeed } from './catalogue.ts'
import { change } from './change.ts'
import { showFeed } from './read.ts'
import { schedule } from './refresh.ts'
import type { FeedRow } from './tables.ts'

// The key goes into a path, and must not lead every subscriber to another file.
const KEY = /^[\w-]{8,}$/

async function sharedFeed(services: Services, entry: PublicFeed): Promise<FeedRow> {
  const { db } = services
  const stored = await db
    .selectFrom('feeds')
    .selectAll()
    .where('catalogue_id', '=', entry.id)
    .executeTakeFirst()
  if (stored) return stored
  const source = { id: randomUUID(), name: entry.name }
  await ensureSource(services, source)
  return db
    .insertInto('feeds')
    .values({
      ...source,
      catalogue_id: entry.id,
      protocol: 'url',
      host: new URL(entry.url).host,
      threat: entry.threat,
      refresh_minutes: entry.refreshMinutes,
    })
    .returningAll()
    .executeTakeFirstOrThrow()
}

export const enable: Route = route(enableFeed, { access: 'admin' }, async (call) => {
  const entry = publicFeed(call.params.feed)
  if (!entry) throw notFound()
  const key = call.body.key?.trim() ?? ''
  if (entry.keyUrl && !KEY.test(key)) {
    checkFields({ key: msg('Enter your key for this feed, from {url}', { url: entry.keyUrl }) })
  }
  await change(call, 'feed_enabled', async ({ services, company }) => {
    const feed = await sharedFeed(services, entry)
    if (entry.keyUrl) {
      const fresh = { key: sealKey(services, key), failed_at: null }
      await services.db
        .insertInto('feed_keys')
        .values({ company_id: company.id, feed_id: feed.id, ...fresh })
        .onConflict((conflict) => conflict.columns(['company_id', 'feed_id']).doUpdateSet(fresh))
        .execute()
    }
    await subscribe(services, company.id, feed.id)
    await schedule(
      services,
      feed.id,
      feed.due_at && !feed.error ? feed.due_at : services.clock.now(),
    )
    return entry.name
  })
  return showFeed(call, entry.id)
})
