import { expect, test } from 'vitest'
import { createApiKey, revokeApiKey } from '../../../../src/contract/api/api-keys.ts'
import * as api from '../../../../src/contract/api/departures.ts'
import { setMemberRole } from '../../../../src/contract/api/members.ts'
import * as reports from '../../../../src/contract/api/reports.ts'
import * as technicians from '../../../../src/contract/api/technicians.ts'
import { createCaller } from '../../../support/api.ts'
import { mailingServer } from '../../../support/mail.ts'
import { operate } from '../../../support/operator.ts'
import { createProvider } from '../../../support/provider.ts'

const world = mailingServer()

test('a manager’s handovers and deletions end with their role, and a colleague’s go on', async () => {
  const { provider, north, south, stranger, manager, join } = await createProvider(world.server)
  const leaver = await join(provider, 'customer_manager')
  const rival = await join(stranger, 'customer_manager')
  for (const [asker, { id, name }] of [
    [leaver, north],
    [manager, south],
  ] as const) {
    const params = { customer: id }
    await asker.call(api.offerHandover, { params, body: { email: rival.email } })
    await asker.call(api.scheduleCustomerDeletion, { params, body: { name } })
  }
  await manager.call(technicians.removeTechnician, { params: { id: leaver.id } })
  const kept = [{ customer_name: 'South' }]
  expect(await manager.call(api.listDepartures)).toMatchObject({ offered: kept, deletions: kept })
  expect((await rival.call(api.listDepartures)).received).toMatchObject(kept)
})

test('a company is not deleted at the wish of someone who is no longer its admin', async () => {
  const { north, join } = await createProvider(world.server)
  const [owner, leaver] = [await join(north, 'admin'), await join(north, 'admin')]
  await leaver.call(api.scheduleCompanyDeletion, { body: { name: 'North' } })
  await owner.call(setMemberRole, { params: { id: leaver.id }, body: { role: 'user' } })
  expect((await owner.call(api.getCompanyDeparture)).deletion).toBeNull()
})

test('a former manager gets no customer’s report, at their own address or one they added', async () => {
  const { provider, manager, join } = await createProvider(world.server)
  const leaver = await join(provider, 'customer_manager')
  const clerk = await join(provider, 'user')
  const recipients = ['home@example.test', leaver.email, manager.email, clerk.email]
  await leaver.call(reports.setDefaultReportSchedule, {
    body: { frequency: 'weekly', to_admins: true, language: 'en', recipients },
  })
  await operate(world.server, 'make-manager', leaver.email, '--undo')
  const { schedule } = await manager.call(reports.getDefaultReportSchedule)
  expect(schedule?.recipients).toEqual([manager.email, clerk.email])
})

test('an export’s link ends with the role or the key that made it', async () => {
  const { north, manager, technician } = await createProvider(world.server)
  const link = async ({ call }) =>
    (await call(api.createCompanyExport, { params: { companyId: north.id } })).url
  async function statusOf(url: string) {
    const response = await fetch(url)
    await response.arrayBuffer()
    return response.status
  }
  const worker = await technician({ group_id: null, role: 'admin' })
  const { id, key } = await manager.call(createApiKey, {
    body: { name: 'Billing', scopes: ['customers:write'] },
  })
  const program = createCaller(world.server.url, key)
  for (const maker of [worker, program]) expect(await statusOf(await link(maker))).toBe(200)

  const links = [await link(worker), await link(program)]
  await manager.call(technicians.setTechnicianAccess, {
    params: { id: worker.id },
    body: { manager: false, roles: [{ group_id: null, role: 'read_only' }] },
  })
  await manager.call(revokeApiKey, { params: { id } })
  for (const url of links) expect(await statusOf(url)).toBe(422)
})
