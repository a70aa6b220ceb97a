import { afterAll, beforeAll, expect, test } from 'vitest'
import { recordFindings } from '../../../server/src/incidents/store/record.ts'
import { startServer, type TestServer } from '../../support/server.ts'
import { entriesReadOf } from '../../support/statement-work.ts'
import { createOffice } from '../../support/traffic.ts'

const INCIDENTS = 400
let server: TestServer
beforeAll(async () => void (server = await startServer()))
afterAll(() => server.stop())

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
  const read = await entriesReadOf('incidents', server.services.db, async (db) => {
    expect(await recordFindings(db, server.services, companyId, findings)).toHaveLength(INCIDENTS)
  })
  expect(read).toBeLessThan(30 * INCIDENTS)
})
