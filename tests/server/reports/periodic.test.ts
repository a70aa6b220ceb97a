import { parse } from 'csv-parse/sync'
import { beforeAll, expect, test, vi } from 'vitest'
import { setBrand } from '../../../src/contract/api/brand.ts'
import { releaseCustomer } from '../../../src/contract/api/customers.ts'
import { listIncidents, setIncidentStates } from '../../../src/contract/api/incidents.ts'
import { addAllowed } from '../../../src/contract/api/intel.ts'
import * as api from '../../../src/contract/api/reports.ts'
import { loadSample } from '../../../src/contract/api/sample.ts'
import { DAY, HOUR } from '../../../src/contract/rules/wall-clock.ts'
import { chosenPeriod } from '../../../server/src/reports/periodic/periods.ts'
import { sendDueReports } from '../../../server/src/reports/periodic/send.ts'
import { countDaily } from '../../../server/src/reports/usage/count.ts'
import { mailingServer } from '../../support/mail.ts'
import { providerWorld } from '../../support/provider-world.ts'
import { query } from '../../support/traffic.ts'

vi.setConfig({ testTimeout: 60_000 })
const world = mailingServer()
const goTo = (time: string) => world.clock.advance(Date.parse(time) - world.clock.now().getTime())
const weekly = {
  frequency: 'weekly',
  to_admins: true,
  recipients: [],
  language: 'en',
} as api.ReportSchedule
beforeAll(() => void goTo('2025-03-05T12:00:00Z'))

async function read(office, query = {}) {
  const response = await (
    await office.manager()
  ).request(api.downloadReport, {
    query: { frequency: 'weekly', day: world.clock.now().toISOString().slice(0, 10), ...query },
  })
  expect(response.status).toBe(200)
  return response.text()
}

test('periods follow the company’s clock, also when it changes', () => {
  const now = Date.parse('2025-03-31T22:30:00Z')
  const period = (choice) => chosenPeriod(choice, 'Europe/Madrid', now)
  const week = period({ frequency: 'weekly' })
  expect([week.first_day, week.last_day, week.to - week.from]).toEqual([
    '2025-03-24',
    '2025-03-30',
    7 * DAY - HOUR,
  ])
  expect(new Date(period({ frequency: 'monthly' }).to).toISOString()).toBe(
    '2025-03-31T22:00:00.000Z',
  )
  for (const day of ['2025-02-30', 'soon', '2025-05-01']) {
    expect(() => period({ frequency: 'monthly', day })).toThrow()
  }
})

test('with only the sample, nothing was watched and nothing found', async () => {
  const office = await providerWorld(world.server)
  await (await office.manager()).call(loadSample)
  const page = await read(office)
  expect(page).toContain('Nothing was watched')
  expect(page).not.toMatch(/threats? (was|were) found|needs? attention/)
})

test('a report tells what was watched, found, done and missed, as far as the plan shows', async () => {
  const office = await providerWorld(world.server, 'Bakery <b>')
  await office.list('bad.example', 'worse.example')
  await office.send([
    query('bad.example', undefined, { clientName: 'till' }),
    query('worse.example', undefined, { client: '10.0.0.2' }),
    query('fine.example', undefined, { client: '10.0.0.3' }),
    query('fine.example', '2025-03-02T23:59:00Z', { client: '10.0.0.4' }),
  ])
  const manager = await office.manager()
  const [, [closed]] = await manager.call(listIncidents, { body: { text: 'worse' } })
  await manager.call(setIncidentStates, { body: { ids: [closed!.id], state: 'closed' } })

  const page = await read(office)
  for (const text of [
    'Bakery &#60;b&#62;',
    '1 threat needs attention.',
    '3 records of network activity were received. 3 machines were seen.',
    '2 threats were found.',
    'till (10.0.0.1)',
    '1 threat was closed.',
    'There are no records for 2 days',
  ]) {
    expect(page).toContain(text)
  }
  await office.change({ billing_tier: 0 })
  const free = await read(office)
  expect(free).toContain('1 machine was involved.')
  expect(free).not.toMatch(/till \(|10\.0\.0/)
  await office.change({ time_zone: 'Europe/Madrid' })
  expect(await read(office)).toContain('4 records')
})

test('an incident that the allow-list covers is no threat in a report', async () => {
  const office = await providerWorld(world.server)
  await office.list('mistake.example', 'handled.example', 'bad.example')
  await office.send(['mistake', 'handled', 'bad'].map((name) => query(`${name}.example`)))
  const manager = await office.manager()
  const [, [closed]] = await manager.call(listIncidents, { body: { text: 'handled' } })
  await manager.call(setIncidentStates, { body: { ids: [closed!.id], state: 'closed' } })
  expect(await read(office)).toContain('3 threats were found.')

  for (const value of ['mistake.example', 'handled.example']) {
    await manager.call(addAllowed, { body: { entry: { value } } })
  }
  await expect.poll(() => read(office), { timeout: 5000 }).toContain('1 threat was found.')
  expect(await read(office)).not.toMatch(/has been closed|threats? (was|were) closed/)
})

test('a provider’s default goes out once, in each language, and a customer may differ', async () => {
  const office = await providerWorld(world.server, 'Bakery')
  const { db } = world.server.services
  const admin = await office.addAdmin()
  await db.updateTable('users').set({ language: 'es' }).where('id', '=', admin.id).execute()
  const quiet = await office.cast.company()
  await office.cast.supervise(office.provider, quiet)
  const manager = await office.manager()
  await manager.call(setBrand, { body: { name: 'North', support_email: 'help@north.example' } })
  await manager.call(api.setDefaultReportSchedule, {
    body: { ...weekly, recipients: ['desk@north.example'] },
  })
  await manager.call(api.setReportSchedule, {
    params: { companyId: quiet.id },
    body: { ...weekly, frequency: 'off' },
  })
  expect(await manager.call(api.getReportSettings)).toEqual({
    schedule: null,
    inherited: { frequency: 'weekly', to_admins: true },
  })

  const sweep = () => sendDueReports(world.server.services)
  goTo('2025-03-10T05:59:00Z')
  await sweep()
  expect(await db.selectFrom('sent_reports').selectAll().execute()).toEqual([])
  goTo('2025-03-10T06:00:00Z')
  await Promise.all([sweep(), sweep()])
  await sweep()
  const [own, copy] = [
    await world.smtp.next(admin.email),
    await world.smtp.next('desk@north.example'),
  ]
  expect(own.subject).toMatch(/^Informe de seguridad de Bakery, 3.9 de marzo de 2025$/)
  expect(copy.text).toContain('WHAT IS NOT COVERED')
  expect([own.from?.name, own.replyTo?.[0]?.address]).toEqual(['North', 'help@north.example'])
  await expect
    .poll(async () => (await world.jobs()).filter(({ kind }) => kind === 'mail'))
    .toEqual([])
  expect([admin.email, 'desk@north.example'].map((to) => world.smtp.to(to).length)).toEqual([1, 1])
})

test('recipients are checked, and go with their account or with whoever added them', async () => {
  const office = await providerWorld(world.server)
  const manager = await office.manager()
  const send = { body: { frequency: 'monthly' as const } }
  await expect(manager.call(api.sendReport, send)).rejects.toMatchObject({ code: 'no_recipients' })
  const save = (recipients) =>
    manager.call(api.setReportSchedule, { body: { ...weekly, recipients } })
  await expect(save(['nobody'])).rejects.toThrow('nobody is not a mail address')
  await expect(save(Array.from({ length: 21 }, (_, n) => `${n}@example.test`))).rejects.toThrow(
    'at most 20',
  )

  const [admin, leaver] = [
    await office.addAdmin(),
    await office.cast.person(office.customer, 'user'),
  ]
  await save(['Outside@example.test', leaver.email, admin.email])
  expect(await manager.call(api.sendReport, send)).toEqual({ recipients: 3 })
  await world.server.services.db.deleteFrom('users').where('id', '=', leaver.id).execute()
  await manager.call(releaseCustomer, { params: office.params })
  const { schedule } = await (await admin.session()).call(api.getReportSettings)
  expect(schedule?.recipients).toEqual([admin.email])
})

test('usage outlasts the events and the customer’s leaving, and is only its provider’s', async () => {
  goTo('2025-04-20T12:00:00Z')
  const [office, other] = [
    await providerWorld(world.server, '=Bakery'),
    await providerWorld(world.server),
  ]
  const usage = async ({ manager }, month: string) => {
    const response = await (await manager()).request(api.exportUsage, { query: { month } })
    return response.ok ? parse(await response.text(), { columns: true }) : response.status
  }
  const at = '2025-04-20T10:00:00Z'
  await office.send([
    query('a.example', at),
    query('b.example', at),
    query('a.example', at, { client: '10.0.0.2' }),
  ])
  const april = { name: "'=Bakery", month: '2025-04', machines: '2', events: '3' }
  expect(await usage(office, '2025-04')).toMatchObject([{ ...april, final: 'false' }])
  expect(await usage(other, '2025-04')).toMatchObject([{ name: 'Test Customer', events: '0' }])
  expect([await usage(office, '2025-13'), await usage(office, '2025-05')]).toEqual([422, 422])

  await office.send([query('c.example', at)])
  goTo('2025-05-04T12:00:00Z')
  await countDaily(world.server.services)
  for (const table of ['waiting_batches', 'segments']) {
    await world.server.services.db
      .deleteFrom(table)
      .where('company_id', '=', office.customer.id)
      .execute()
  }
  await office.send([query('a.example', '2025-05-04T11:00:00Z')])
  await office.addAdmin()
  await (await office.manager()).call(releaseCustomer, { params: office.params })
  expect(await usage(office, '2025-04')).toMatchObject([{ ...april, events: '4', final: 'true' }])
  expect(await usage(office, '2025-05')).toMatchObject([
    { machines: '1', events: '1', final: 'true' },
  ])
})
