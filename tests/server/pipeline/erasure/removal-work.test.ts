import { sql } from 'kysely'
import { afterAll, beforeAll, expect, test } from 'vitest'
import {
  FINDINGS_PER_STEP,
  removeFindings,
} from '../../../../server/src/incidents/store/remove-findings.ts'
import { forCompany } from '../../../../server/src/tenancy/companies/company-db.ts'
import { addContacts } from '../../../support/large-data.ts'
import { startServer, type TestServer } from '../../../support/server.ts'
import { entriesRead } from '../../../support/statement-work.ts'
import { createOffice } from '../../../support/traffic.ts'

let server: TestServer
beforeAll(async () => void (server = await startServer()), 120_000)
afterAll(() => server.stop())

/** How many entries a step reads from each table and index. The tables have no statistics yet. */
const readByStep = (step) =>
  entriesRead(server.services.db, async (db) => expect(await step(db)).toBe(true))

test.each([
  ['many machines', { machines: 1000, quarters: 10 }],
  ['many incidents', { machines: 1, quarters: 10, adversaries: 1000 }],
])(
  'a step of a removal reads in proportion to what it removes, among %s',
  async (_name, size) => {
    const office = await createOffice(server)
    const { db } = server.services
    const { companyId } = office
    const collectorId = await office.addCollector()
    await addContacts(db, office, size)
    await addContacts(db, { companyId, collectorId }, { ...size, quarters: 2, type: 'Spam' })
    for (const which of [sql`collector_id = ${collectorId}`, sql`source_id = 'Spam'`]) {
      const read = await readByStep((step) =>
        removeFindings(forCompany(step, companyId), which, new Date()),
      )
      expect(read.filter(({ entries }) => entries > 20 * FINDINGS_PER_STEP)).toEqual([])
    }
  },
  300_000,
)

test('a removal stays in proportion when the statistics know only another company', async () => {
  const { db } = server.services
  await addContacts(db, await createOffice(server), { machines: 100, quarters: 10 })
  await sql`analyze`.execute(db)
  const office = await createOffice(server)
  await addContacts(db, office, { machines: 1, quarters: 5, adversaries: 300 })
  const read = await readByStep((step) =>
    removeFindings(forCompany(step, office.companyId), sql`true`, new Date()),
  )
  expect(read.filter(({ entries }) => entries > 20 * FINDINGS_PER_STEP)).toEqual([])
})
