import { sql } from 'kysely'
import { audit } from '../../tenancy/audit/audit.ts'
import { announceLists, checkMayChangeLists } from '../indicators/sharing.ts'
import type { FeedCall } from './read.ts'

const FEED_LOCK = 240

/** Makes a change in a transaction, one at a time, and records the name that `work` gives. */
export async function changeFeeds(
  call: FeedCall,
  action: string,
  work: (inside: FeedCall) => Promise<string>,
): Promise<void> {
  if (action !== 'feed_refreshed') await checkMayChangeLists(call)
  await call.db.inTransaction(async (db) => {
    await sql`select pg_advisory_xact_lock(${FEED_LOCK}::int, 0)`.execute(db)
    const inside = { ...call, db, services: { ...call.services, db } }
    await audit(inside, action, { name: await work(inside) })
  })
  await announceLists(call.db, call.services)
}
