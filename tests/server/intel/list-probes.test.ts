import { sql } from 'kysely'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { currentLists, listsValidBy } from '../../../server/src/intel/coverage/lists.ts'
import { startServer, type TestServer } from '../../support/server.ts'
import { createOffice } from '../../support/traffic.ts'

let server: TestServer
let companyId: number
beforeAll(async () => {
  server = await startServer()
  const office = await createOffice(server)
  companyId = office.companyId
  await office.upload(
    'indicators',
    Array.from({ length: 3000 }, (_, n) => `bad${n}.example`).join('\n'),
  )
})
afterAll(() => server.stop())

const ENTRIES_READ = sql<{ entries: number }>`
  select sum(pg_stat_get_xact_tuples_returned(oid))::int as entries from pg_class
  where relnamespace = current_schema()::regnamespace and relname like 'indicators%'
`

test.each([
  ['now', () => currentLists(companyId, new Date())],
  ['for old traffic', () => listsValidBy(companyId, sql`now() - interval '1 year'`)],
])('whether a list applies %s is told from a few entries, before it is analysed', (_, lists) =>
  server.services.db.transaction().execute(async (db) => {
    const read = async () => (await ENTRIES_READ.execute(db)).rows[0]!.entries
    const before = await read()
    expect((await lists().execute(db)).rows).toHaveLength(1)
    expect((await read()) - before).toBeLessThan(200)
  }),
)
