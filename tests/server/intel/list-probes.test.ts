import { sql } from 'kysely'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { currentLists, listsValidBy } from '../../../server/src/intel/coverage/lists.ts'
import { startServer, type TestServer } from '../../support/server.ts'
import { entriesReadOf } from '../../support/statement-work.ts'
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

test.each([
  ['now', () => currentLists(companyId, new Date())],
  ['for old traffic', () => listsValidBy(companyId, sql`now() - interval '1 year'`)],
])(
  'whether a list applies %s is told from a few entries, before it is analysed',
  async (_, lists) => {
    const read = await entriesReadOf('indicators', server.services.db, async (db) => {
      expect((await lists().execute(db)).rows).toHaveLength(1)
    })
    expect(read).toBeLessThan(200)
  },
)
