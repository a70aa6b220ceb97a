import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { restore } from '../../../../server/src/app/backup/restore.ts'
import { startServer } from '../../../../server/src/app/server/server.ts'
import { deleteDueCompanies } from '../../../../server/src/pipeline/deletion/delete-company.ts'
import { createLog } from '../../../../server/src/platform/logging/log.ts'
import { readSettings } from '../../../../server/src/platform/settings/settings.ts'
import { createApiKey } from '../../../../src/contract/api/api-keys.ts'
import { setBrand } from '../../../../src/contract/api/brand.ts'
import * as departures from '../../../../src/contract/api/departures.ts'
import { listIncidentChanges } from '../../../../src/contract/api/incident-queue.ts'
import { setDefaultReportSchedule } from '../../../../src/contract/api/reports.ts'
import { createWebhook } from '../../../../src/contract/api/webhooks.ts'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { startJsonReceiver } from '../../../support/alerts.ts'
import { createCaller } from '../../../support/api.ts'
import { createStorage } from '../../../support/database.ts'
import { operate } from '../../../support/operator.ts'
import { createProvider, findingsAt } from '../../../support/provider.ts'
import { createClock, LOOPBACK_SETTINGS } from '../../../support/server.ts'

const log = createLog({ SONDE_LOG_LEVEL: 'error' })
const clock = createClock()

async function environment(options = {}) {
  const { settings, remove } = await createStorage(options)
  onTestFinished(remove)
  const SONDE_SECRET = 'a dummy secret '.repeat(4)
  return { ...LOOPBACK_SETTINGS, ...settings, SONDE_SECRET, SONDE_OUTBOUND_ALLOW: '127.0.0.1' }
}

async function start(settings) {
  const server = await startServer(settings, { log, clock })
  onTestFinished(() => server.stop())
  return server
}

test('a restored provider keeps its key and cursor, and can be deleted with all it set up', async () => {
  const source = await environment({ migrated: true })
  const before = await start(source)
  const world = await createProvider(before)
  const { provider, north, south, manager } = world
  await world.technician({ group_id: world.group.id, role: 'admin' })
  await manager.call(setBrand, { body: { name: 'North IT' } })
  const receiver = await startJsonReceiver()
  await manager.call(createWebhook, {
    body: { webhook: { name: 'Desk', url: receiver.url, routing: { all_customers: true } } },
  })
  await manager.call(setDefaultReportSchedule, {
    body: { frequency: 'monthly', to_admins: true, language: 'en', recipients: [manager.email] },
  })
  const { key } = await manager.call(createApiKey, {
    body: { name: 'Desk', scopes: ['incidents:read'] },
  })
  for (const customer of [north, south]) await world.join(customer, 'admin')
  const owner = await world.join(provider, 'admin')
  await owner.call(departures.scheduleCompanyDeletion, { body: { name: 'Provider' } })
  const follow = ({ url }, cursor?: string) =>
    createCaller(url, key).call(listIncidentChanges, { query: { cursor } })
  await north.find('kept.example')
  await follow(before)

  const file = join(source.SONDE_DATA_DIR, 'backup')
  await operate(before, 'backup', file)
  await north.find('lost.example')
  const { cursor } = await follow(before)

  const target = await environment()
  await restore(readSettings(target), log, file)
  clock.advance(1000)
  const after = await start(target)
  await findingsAt(after, south)('new.example')
  expect((await follow(after, cursor)).changes).toMatchObject([
    { change: 'opened', incident: { adversary: 'new.example' } },
  ])
  expect((await follow(after)).changes).toHaveLength(2)

  clock.advance(30 * DAY)
  await deleteDueCompanies(after.services)
  const left = await after.services.db
    .selectFrom('companies')
    .select('name')
    .orderBy('id')
    .execute()
  expect(left.map(({ name }) => name)).toEqual(['North', 'South', 'Stranger'])
  await expect(follow(after)).rejects.toMatchObject({ status: 401 })
}, 60_000)
