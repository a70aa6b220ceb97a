import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { sql } from 'kysely'
import { expect, test, vi } from 'vitest'
import { fromBuffer, type Entry, type ZipFile } from 'yauzl'
import { getCollectorKey } from '../../../../src/contract/api/company-settings.ts'
import { listCustomers, releaseCustomer } from '../../../../src/contract/api/customers.ts'
import * as api from '../../../../src/contract/api/departures.ts'
import { loadSample } from '../../../../src/contract/api/sample.ts'
import { DAY, MINUTE } from '../../../../src/contract/rules/wall-clock.ts'
import { listTables } from '../../../../server/src/app/backup/catalogue.ts'
import { deleteDueCompanies } from '../../../../server/src/pipeline/deletion/delete-company.ts'
import { setOperator } from '../../../../server/src/tenancy/operator/account.ts'
import { folderOf } from '../../../../server/src/traffic/events/files/location.ts'
import { removeUnlistedFiles } from '../../../../server/src/traffic/events/upkeep/remove-files.ts'
import { mailingServer } from '../../../support/mail.ts'
import { operate } from '../../../support/operator.ts'
import { providerWorld } from '../../../support/provider-world.ts'
import { query } from '../../../support/traffic.ts'

vi.setConfig({ testTimeout: 60_000 })
const world = mailingServer()
const named = { name: 'Test Customer' }
const refused = (call: Promise<unknown>, code: string) =>
  expect(call).rejects.toMatchObject({ code })
const customersOf = async ({ manager }) =>
  (await (await manager()).call(listCustomers))[1].map(({ id }) => id)
const exists = async ({ id }) =>
  Boolean(
    await world.server.services.db
      .selectFrom('companies')
      .select('id')
      .where('id', '=', id)
      .executeTakeFirst(),
  )

function wait(days: number) {
  world.clock.advance(days * DAY)
  return deleteDueCompanies(world.server.services)
}

async function offer() {
  const [from, to] = [await providerWorld(world.server), await providerWorld(world.server)]
  await (
    await from.manager()
  ).call(api.offerHandover, { params: from.params, body: { email: to.user.email } })
  const successor = await to.manager()
  const { received } = await successor.call(api.listDepartures)
  return { from, to, successor, params: { id: received[0]!.id } }
}

test('a customer without an admin passes to the provider that accepts, and to no other', async () => {
  const { from, to, successor, params } = await offer()
  expect((await world.smtp.next(to.user.email)).subject).toContain('hand Test Customer over')
  const old = await from.manager()
  const key = await old.call(getCollectorKey)
  await old.call(api.scheduleCustomerDeletion, { params: from.params, body: named })
  const stranger = await (await providerWorld(world.server)).manager()
  await refused(stranger.call(api.acceptHandover, { params }), 'not_found')
  await refused(stranger.call(api.cancelHandover, { params }), 'not_found')
  await refused(old.call(api.acceptHandover, { params }), 'not_found')

  expect(await successor.call(api.acceptHandover, { params })).toEqual({ completed: true })
  expect(
    await successor.call(getCollectorKey, { params: { companyId: from.customer.id } }),
  ).not.toEqual(key)
  await wait(31)
  expect(await customersOf(from)).toEqual([])
  expect(await customersOf(to)).toContain(from.customer.id)
})

test('with an admin it needs their consent, and an offer lapses', async () => {
  const { from, to, successor, params } = await offer()
  const admin = await (await from.addAdmin()).session()
  await refused(admin.call(api.approveHandover, { params }), 'not_found')
  expect(await successor.call(api.acceptHandover, { params })).toEqual({ completed: false })
  expect(await customersOf(to)).not.toContain(from.customer.id)
  await refused(
    (await (await to.addAdmin()).session()).call(api.approveHandover, { params }),
    'not_found',
  )
  await admin.call(api.approveHandover, { params })
  expect([await customersOf(from), await customersOf(to)]).toEqual([
    [],
    [from.customer.id, to.customer.id],
  ])

  const late = await offer()
  await wait(14)
  await refused(
    (await late.to.manager()).call(api.acceptHandover, { params: late.params }),
    'not_found',
  )
})

async function unzip(url: string) {
  const bytes = Buffer.from(await (await fetch(url)).arrayBuffer())
  const zip = await promisify<Buffer, ZipFile>(fromBuffer)(bytes)
  const files: Record<string, Promise<string>> = {}
  zip.on('entry', (entry: Entry) => {
    files[entry.fileName] = promisify(zip.openReadStream.bind(zip))(entry).then(text)
  })
  await new Promise((resolve) => zip.on('end', resolve))
  return Object.fromEntries(
    await Promise.all(Object.entries(files).map(async ([name, file]) => [name, await file])),
  )
}

test('an export holds the company’s data, no secret, and what its plan shows', async () => {
  const [office, other] = [await providerWorld(world.server), await providerWorld(world.server)]
  await office.list('bad.example')
  await other.send([query('elsewhere.example')])
  await office.send(
    Array.from({ length: 1100 }, (_, n) =>
      query(n ? 'fine.example' : 'bad.example', undefined, { client: `10.0.${n >> 8}.${n & 255}` }),
    ),
  )
  const manager = await office.manager()
  const { custom_collector_api_key: key } = await manager.call(getCollectorKey)
  const link = async () => (await manager.call(api.createCompanyExport)).url
  const url = await link()
  const files = await unzip(url)
  const rows = (name: string) => files[name].trim().split('\r\n').length - 1
  expect(
    ['incidents', 'incident-history', 'indicators', 'machines', 'events'].map((name) =>
      rows(`${name}.csv`),
    ),
  ).toEqual([1, 1, 1, 1100, 1100])
  expect(files['audit-log.csv']).toContain('company_exported')
  for (const absent of [key, 'elsewhere']) expect(Object.values(files).join()).not.toContain(absent)
  expect((await fetch(url)).status).toBe(422)

  await office.change({ billing_tier: 0 })
  expect(Object.values(await unzip(await link())).join()).not.toContain('10.0.')
  const [lapsed, released] = [await link(), await link()]
  await office.addAdmin()
  world.clock.advance(5 * MINUTE)
  expect((await fetch(lapsed)).status).toBe(422)
  world.clock.advance(-5 * MINUTE)
  await manager.call(releaseCustomer, { params: office.params })
  expect((await fetch(released)).status).toBe(422)
})

test('after 30 days a deletion leaves no row and no file, and touches no other company', async () => {
  const { services } = world.server
  const [office, other] = [await providerWorld(world.server), await providerWorld(world.server)]
  const { customer, params } = office
  for (const one of [office, other]) {
    await one.list('bad.example')
    await one.send(
      Array.from({ length: 6000 }, (_, n) => query(n % 1000 ? `${n}.example` : 'bad.example')),
    )
  }
  await office.cast.person(customer, 'user')
  const manager = await office.manager()
  await manager.call(loadSample)
  const files = () =>
    readdir(join(folderOf(services.settings)!, String(customer.id))).catch(() => [])
  if (folderOf(services.settings)) expect(await files()).not.toEqual([])
  const sources = await services.db
    .selectFrom('indicator_sources')
    .select('id')
    .where('company_id', '=', customer.id)
    .execute()
  async function tablesWith({ id }) {
    const found: string[] = []
    for (const { table, columns } of await listTables(services.db)) {
      if (!columns.includes('company_id')) continue
      const { rows } =
        await sql`select from ${sql.table(table)} where company_id = ${id} limit 1`.execute(
          services.db,
        )
      if (rows.length > 0) found.push(table)
    }
    return found
  }

  await refused(
    manager.call(api.scheduleCustomerDeletion, { params, body: { name: 'Other' } }),
    'invalid',
  )
  await refused(
    (await other.manager()).call(api.scheduleCustomerDeletion, { params, body: named }),
    'not_found',
  )
  await manager.call(api.scheduleCustomerDeletion, { params, body: named })
  await wait(29)
  expect(await tablesWith(customer)).toContain('contact_quarters')
  await wait(1)
  expect([await exists(customer), await tablesWith(customer)]).toEqual([false, []])
  const ids = sources.map(({ id }) => id)
  expect(
    await services.db
      .selectFrom('indicators')
      .select('value')
      .where('source_id', 'in', ids)
      .execute(),
  ).toEqual([])
  await removeUnlistedFiles(services)
  if (folderOf(services.settings)) expect(await files()).toEqual([])
  expect(await tablesWith(other.customer)).toEqual(
    expect.arrayContaining(['segments', 'contacts', 'incidents']),
  )
  expect(await tablesWith(office.provider)).toContain('customer_usage')
})

test('a deletion can be cancelled, and is called off once the customer has an admin', async () => {
  const office = await providerWorld(world.server)
  const { params } = office
  const schedule = async () =>
    (await office.manager()).call(api.scheduleCustomerDeletion, { params, body: named })
  await schedule()
  await (await office.manager()).call(api.cancelCustomerDeletion, { params })
  await wait(31)
  await schedule()
  const admin = await office.addAdmin()
  await wait(31)
  await refused(schedule(), 'has_admin')

  await (await admin.session()).call(api.scheduleCompanyDeletion, { body: named })
  await refused((await office.manager()).call(api.cancelCustomerDeletion, { params }), 'not_found')
  await wait(30)
  expect(await exists(office.customer)).toBe(false)
})

test('no company is left that nobody can enter', async () => {
  const { cast, provider, customer, user, manager, params, addAdmin } = await providerWorld(
    world.server,
  )
  const owner = await cast.person(provider, 'admin')
  const close = async () =>
    (await cast.session(owner, provider)).call(api.scheduleCompanyDeletion, {
      body: { name: provider.name },
    })
  await refused(close(), 'has_customers')
  await expect(operate(world.server, 'make-manager', user.email, '--undo')).rejects.toThrow(
    'Test Customer',
  )

  const empty = await cast.company()
  await cast.supervise(provider, empty)
  await (await manager()).call(releaseCustomer, { params: { ...params, customer: empty.id } })
  expect(await exists(empty)).toBe(false)

  const admin = await addAdmin()
  await close()
  await wait(30)
  expect([await exists(provider), await exists(customer)]).toEqual([false, true])
  await world.server.services.db.transaction().execute((db) => setOperator(db, admin))
  await refused(
    (await admin.session()).call(api.scheduleCompanyDeletion, { body: named }),
    'operator',
  )
})
