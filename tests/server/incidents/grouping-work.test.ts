import { sql } from 'kysely'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { recordFindings } from '../../../server/src/incidents/store/record.ts'
import { startServer, type TestServer } from '../../support/server.ts'
import { createOffice } from '../../support/traffic.ts'

const INCIDENTS = 400
let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

const ENTRIES_READ = sql<{ entries: number }>`
  select sum(pg_stat_get_xact_tuples_returned(oid))::int as entries from pg_class
  where relnamespace = current_schema()::regnamespace and relname like 'incidents%'
`

test('opening a server’s first incidents reads in proportion to their number', async () => {
  const { companyId, collectorId } = await createOffice(server)
  const findings = Array.from({ length: INCIDENTS }, (_, n) => ({
    collectorId,
    threat: 'Malware' as const,
    adversary: `bad${n}.example`,
    client: '10.0.0.1',
    time: Date.parse('2025-03-05T10:00:00Z'),
    events: 1,
    confirmed: true,
    evidence: { kind: 'indicator', reason: { id: 'Listed' }, facts: {} },
  }))
  await server.services.db.transaction().execute(async (db) => {
    const read = async () => (await ENTRIES_READ.execute(db)).rows[0]!.entries
    const before = await read()
    expect(await recordFindings(db, server.services, companyId, findings)).toHaveLength(INCIDENTS)
    expect((await read()) - before).toBeLessThan(30 * INCIDENTS)
  })
})
