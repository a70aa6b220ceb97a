import type { Locator, Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { createCollector, deleteCollector } from '../../src/contract/api/collector-list.ts'
import { commentOnIncident } from '../../src/contract/api/incident-detail.ts'
import { listIncidents, setIncidentStates } from '../../src/contract/api/incidents.ts'
import { addAllowed } from '../../src/contract/api/intel.ts'
import { loadSample } from '../../src/contract/api/sample.ts'
import { createSite } from '../../src/contract/api/sites.ts'
import { createUpload, deleteUpload, sendUpload } from '../../src/contract/api/uploads.ts'
import { updateUser } from '../../src/contract/api/user.ts'
import { createAccount, type Account } from '../support/api.ts'
import { createPartner } from '../support/partner.ts'
import { partnerSite, submitLogin } from '../support/partner-page.ts'
import { signIn } from '../support/portal.ts'

const partner = partnerSite()

const press = (page: Page | Locator, name: string) =>
  page.getByRole('button', { name, exact: true }).click()

async function newAdmin() {
  const admin = await createAccount(partner.product.url)
  const body = { user: { show_tutorial: false } }
  await admin.call(updateUser, { params: { id: admin.user.id }, body })
  return admin
}

async function visit(path: string, { email, password }, width = 1440) {
  const { page } = await partner.open('', { options: { viewport: { width, height: 900 } } })
  page.setDefaultTimeout(15_000)
  await page.goto(partner.product.url + path)
  await signIn(page, email, password)
  await page.waitForURL((url) => !url.pathname.startsWith('/account'))
  return page
}

async function signOut(page: Page) {
  await press(page, 'Account menu')
  await press(page, 'Sign out')
  await page.waitForURL(/account/)
}

const stored = (page: Page) => page.evaluate(() => JSON.stringify(sessionStorage))
const upTo = (count: number) => [...Array(count).keys()]

/** Reloads, and then leaves by a link and comes Back. `check` must hold after each. */
async function outlasts(page: Page, check: () => Promise<unknown>) {
  await page.reload()
  await check()
  await page.getByRole('link', { name: 'Labels', exact: true }).click()
  await page.getByRole('heading', { name: 'Labels', exact: true }).waitFor()
  await page.goBack()
  await check()
}

/** Reloads, closes the dialog with Back and opens it with Forward. `check` must hold while open. */
async function dialogOutlasts(page: Page, check: (dialog: Locator) => Promise<unknown>) {
  const dialog = page.getByRole('dialog')
  await page.reload()
  await check(dialog)
  await page.goBack()
  await dialog.waitFor({ state: 'detached' })
  await page.goForward()
  await check(dialog)
}

const holds = (field: Locator, value: string) => expect.poll(() => field.inputValue()).toBe(value)

type Caller = Pick<Account, 'call'>

async function upload({ call }: Caller, name: string, lines: string[]) {
  const file = Buffer.from(lines.join('\n'))
  const kind = name.endsWith('.csv') ? 'log' : 'indicators'
  const { id } = await call(createUpload, { body: { upload: { name, size: file.length, kind } } })
  return call(sendUpload, { params: { uuid: id }, file })
}

/** An incident each for bad0.example and on. The first has `machines` machines, the others one. */
async function addIncidents(caller: Caller, count: number, machines = 1) {
  const names = upTo(count).map((index) => `bad${index}.example`)
  await upload(caller, 'list.txt', names)
  const contacts = [
    ...upTo(machines).map((index) => `10.0.0.${index + 1},${names[0]}`),
    ...names.slice(1).map((name) => `10.0.0.1,${name}`),
  ]
  const start = Date.now() - 60_000
  const lines = contacts.map((contact, at) => `${new Date(start + at).toISOString()},${contact}`)
  await upload(caller, 'dns.csv', ['timestamp,client_ip,query', ...lines])
  const list = async () => (await caller.call(listIncidents, { body: { items: 100 } }))[1]
  await expect.poll(async () => (await list()).length).toBe(count)
  const incidents = await list()
  return {
    ids: names.map((name) => incidents.find(({ adversary }) => adversary === name)!.id),
    states: async () =>
      Object.fromEntries((await list()).map(({ adversary, state }) => [adversary, state])),
  }
}

test('an indicator that the allow-list covers is not called added, and a search outlasts reload and Back', async () => {
  const admin = await newAdmin()
  for (const value of ['safe.example', '198.51.100.0/24']) {
    await admin.call(addAllowed, { body: { entry: { value } } })
  }
  const page = await visit('/intelligence?view=indicators', admin)
  for (const [value, outcome] of [
    ['www.safe.example', 'matches nothing while the allow-list covers it'],
    ['198.51.100.0/23', 'Indicator added'],
    ['198.51.100.128/25', 'matches nothing while the allow-list covers it'],
    ['d41d8cd98f00b204e9800998ecf8427e', 'is a file hash'],
    ['bad.example/login', 'A URL matches only where'],
  ]) {
    await page.getByRole('textbox', { name: 'Indicator', exact: true }).fill(value)
    await press(page, 'Add')
    await page.getByText(outcome).waitFor()
    if (outcome.includes('nothing')) expect(await page.getByText('Indicator added').count()).toBe(0)
  }
  const overridden = page.getByText('Overridden by the allow-list')
  await expect.poll(() => overridden.count()).toBe(2)

  const search = page.getByRole('searchbox', { name: 'Search indicators' })
  await search.fill('safe')
  await page.reload()
  await page.getByRole('link', { name: 'Collectors' }).click()
  await page.goBack()
  await expect.poll(() => overridden.count()).toBe(1)
  expect(await search.inputValue()).toBe('safe')
})

test('a dialog is one step back, and keeps all but its secret until it is saved or cancelled', async () => {
  const page = await visit('/intelligence?view=allow-list', await newAdmin(), 375)
  const asked: string[] = []
  page.on('dialog', (dialog) => (asked.push(dialog.type()), dialog.accept()))
  const entry = page.locator('form input').first()
  await entry.fill('half.example')
  await page.getByRole('radio', { name: 'Alerts' }).check()

  const dialog = page.getByRole('dialog')
  const [name, url] = [dialog.getByLabel('Name'), dialog.getByLabel('URL')]
  await press(page, 'Add a channel')
  await name.fill('Night <desk>')
  await url.fill('https://hooks.example/s3cret')
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain('s3cret')
  await page.reload()
  expect([await name.inputValue(), await url.inputValue()]).toEqual(['Night <desk>', ''])
  expect(asked).toEqual(['beforeunload'])

  await page.goBack()
  await dialog.waitFor({ state: 'detached' })
  expect(page.url()).toContain('view=alerts')
  await page.goForward()
  expect(await name.inputValue()).toBe('Night <desk>')
  await press(page, 'Cancel')
  await press(page, 'Add a channel')
  expect(await name.inputValue()).toBe('')
  await press(page, 'Cancel')

  // The closed dialog costs no press of Back.
  await page.goBack()
  await page.getByRole('heading', { name: 'Allow a destination' }).waitFor()
  expect(await entry.inputValue()).toBe('half.example')
  await entry.press('Enter')
  await page.getByRole('row', { name: /half/ }).waitFor()
  await expect.poll(() => entry.inputValue()).toBe('')
  await page.reload()
  expect(await entry.inputValue()).toBe('')

  const [help, card] = [page.locator('#help'), page.locator('main > *').first()]
  await page.getByRole('row', { name: /half/ }).waitFor()
  const [button, content] = [(await help.boundingBox())!, (await card.boundingBox())!]
  expect(button.y).toBeGreaterThanOrEqual(content.y + content.height)

  await entry.fill('unsaved.example')
  expect(await stored(page)).toContain('unsaved.example')
  await page.setViewportSize({ width: 1440, height: 900 })
  await signOut(page)
  expect(await stored(page)).not.toContain('unsaved.example')
})

test('a table’s chosen columns outlast Back, and after a reload its row asks for the file again', async () => {
  const page = await visit('/dashboard', await newAdmin())
  // The panel is drawn anew once the company is known to have no data.
  await page.getByText('Connect a collector or upload a log').waitFor()
  const buffer = Buffer.from(
    'time,host,src_ip,dest_ip\n2025-03-05T10:00:00Z,a.example,10.0.0.7,203.0.113.10',
  )
  const choose = () =>
    page
      .getByLabel('Choose a log file')
      .setInputFiles({ name: 't.csv', mimeType: 'text/csv', buffer })
  await choose()
  const column = page.getByRole('combobox', { name: 'host' })
  await column.selectOption('client_name')
  await page.getByRole('link', { name: 'Labels' }).click()
  await page.goBack()
  expect(await column.inputValue()).toBe('client_name')
  const again = page.getByText('Choose the file again to finish this upload.')
  await page.getByRole('list', { name: 'Uploaded files' }).getByText('t.csv').waitFor()
  expect(await again.count()).toBe(0)
  const asked = page
    .waitForEvent('dialog')
    .then(async (dialog) => (await dialog.accept(), dialog.type()))
  await page.reload()
  expect(await asked).toBe('beforeunload')
  await page.getByText('Connect a collector or upload a log').waitFor()
  await again.waitFor()
  await choose()
  await holds(column, 'client_name')
  expect(await again.count()).toBe(0)
})

test.each(['/incidents?state=open', '/queue'])(
  'ticks on %s outlast reload and Back, and never reach a row that has gone',
  async (path) => {
    const { manager, addCompany, enter } = await createPartner(partner.product)
    const owner = path === '/queue' ? await enter(await addCompany()) : manager
    const { ids, states } = await addIncidents(owner, 5)
    const mute = (index: number) =>
      owner.call(setIncidentStates, {
        body: { ids: [ids[index]], state: 'muted', reason: 'Known' },
      })
    const page = await visit(path, manager)
    const tick = (index: number) => page.getByRole('checkbox', { name: `bad${index}[.]example` })
    /** The change is made while the page is not there to hear of it. */
    async function whileAway(change: () => Promise<unknown>) {
      const url = page.url()
      await page.goto(`${partner.product.url}/healthz`)
      await change()
      await page.goto(url)
    }
    for (const index of [0, 1, 2]) await tick(index).check()
    await outlasts(page, () => page.getByText('3 selected').waitFor())
    await whileAway(() => mute(0))
    await page.getByText('4 incidents · 2 selected').waitFor()

    await press(page, 'Close')
    const dialog = page.getByRole('dialog')
    await dialog.getByLabel('Reason').fill('Cleaned')
    await dialogOutlasts(page, () => holds(dialog.getByLabel('Reason'), 'Cleaned'))
    await whileAway(() => mute(1))
    await holds(dialog.getByLabel('Reason'), 'Cleaned')
    await press(dialog, 'Close 1 incident')
    await page.getByText('2 incidents', { exact: true }).waitFor()
    expect(await states()).toMatchObject({
      'bad0.example': 'muted',
      'bad1.example': 'muted',
      'bad2.example': 'closed',
      'bad3.example': 'open',
    })

    await tick(3).check()
    await press(page, 'Close')
    await dialog.waitFor()
    await whileAway(() => mute(3))
    await page.getByText('1 incident', { exact: true }).waitFor()
    expect(await dialog.count()).toBe(0)
  },
)

test('the pages of an incident, a search and the notifications outlast reload and Back', async () => {
  const admin = await newAdmin()
  const { ids } = await addIncidents(admin, 6, 26)
  const params = { incidentUuid: ids[0] }
  for (const index of upTo(10)) {
    await admin.call(commentOnIncident, { params, body: { text: `Note ${index}` } })
  }
  const page = await visit(`/incidents/${ids[0]}`, admin)
  const panel = (name: string) =>
    page.locator('[part~=panel]', { has: page.getByRole('heading', { name, exact: true }) })
  const isOn = (name: string, number: number) =>
    panel(name).getByText(`Page ${number} of`).waitFor()
  for (const name of ['Comments and history', 'Affected machines']) {
    await press(panel(name), 'Next page')
    await isOn(name, 2)
  }
  await press(page, 'Show as table')
  await outlasts(page, async () => {
    await isOn('Comments and history', 2)
    await isOn('Affected machines', 2)
    await page.getByRole('table', { name: 'Contacts over time' }).waitFor()
  })

  await page.goto(`${partner.product.url}/search?destination=bad0.example&period=last-30-days`)
  const oldest = page.getByRole('table', { name: 'Events' }).getByText('10.0.0.1', { exact: true })
  await press(page, 'Earlier')
  await oldest.waitFor()
  await outlasts(page, () => oldest.waitFor())
  await press(page, 'All fields')
  await dialogOutlasts(page, (dialog) => dialog.getByText('10.0.0.1', { exact: true }).waitFor())
  await press(page.getByRole('dialog'), 'Close')
  await press(page, 'What it did before and after')
  await page.getByText('This moment').waitFor()
  await page.goBack()
  await page.getByRole('button', { name: 'Later' }).waitFor()

  await page.getByRole('radio', { name: 'By machine and destination' }).check()
  await press(page, 'Next page')
  await isOn('Results', 2)
  await outlasts(page, () => isOn('Results', 2))
  await page.getByLabel('Destination', { exact: true }).press('Enter')
  await isOn('Results', 1)

  await page.getByRole('link', { name: 'Dashboard' }).click()
  await press(page, 'Show as table')
  await press(page, 'Show: Notifications')
  await page.getByRole('radio', { name: '6 unread' }).check()
  await press(panel('Notifications'), 'Next page')
  await isOn('Notifications', 2)
  await outlasts(page, async () => {
    await isOn('Notifications', 2)
    await page.getByRole('radio', { name: '6 unread', checked: true }).waitFor()
    await page.getByRole('table', { name: 'Threats over time' }).waitFor()
  })
  await page.getByRole('radio', { name: 'All notifications' }).check()
  await isOn('Notifications', 1)
})

test('an upload’s page and its move outlast a reload, and a page past the end falls back', async () => {
  const admin = await newAdmin()
  const log = ['timestamp,client_ip,query', `${new Date().toISOString()},10.0.0.7,a.example`]
  const first = await upload(admin, 'first.csv', log)
  for (const index of upTo(5)) await upload(admin, `${index}.txt`, [`bad${index}.example`])
  const branch = await admin.call(createSite, { body: { site: { name: 'Branch' } } })
  const page = await visit('/dashboard', admin)
  await press(page, 'Next page')
  await page.getByText('Page 2 of 2').waitFor()
  await outlasts(page, () => page.getByText('Page 2 of 2').waitFor())

  await press(page, 'Move first.csv to another site')
  const site = page.getByRole('dialog').getByLabel('Site', { exact: true })
  await site.selectOption(branch.id)
  await dialogOutlasts(page, () => holds(site, branch.id))
  await site.selectOption({ label: 'A new site' })
  await page.getByLabel('Site name').fill('Depot')
  await dialogOutlasts(page, (dialog) => holds(dialog.getByLabel('Site name'), 'Depot'))
  await press(page, 'Cancel')

  await page.goto(`${partner.product.url}/healthz`)
  await admin.call(deleteUpload, { params: { uuid: first.id } })
  await page.goBack()
  await page.getByRole('button', { name: 'Delete 4.txt' }).waitFor()
})

test('a kept page of events that were erased gives way to the first', async () => {
  const admin = await newAdmin()
  const logOf = (name: string, count: number, start: number) =>
    upload(admin, `${name}.csv`, [
      'timestamp,client_ip,query',
      ...upTo(count).map((at) => `${new Date(start + at).toISOString()},10.0.0.7,${name}.example`),
    ])
  const old = await logOf('old', 1, Date.now() - 120_000)
  await logOf('new', 25, Date.now() - 60_000)
  const page = await visit('/search?order=newest&period=last-30-days', admin)
  const rows = page.getByRole('table', { name: 'Events' }).locator('tbody tr')
  await press(page, 'Earlier')
  await expect.poll(() => rows.count()).toBe(1)
  await admin.call(deleteUpload, { params: { uuid: old.id } })
  await page.reload()
  await expect.poll(() => rows.count()).toBe(25)
})

test('a dialog of the empty dashboard outlasts a second reload', async () => {
  const page = await visit('/dashboard', await newAdmin())
  const drawn = () => page.getByText('Connect a collector or upload a log').waitFor()
  await drawn()
  await press(page, 'Add a site for another network’s log')
  await page.getByLabel('Site name').fill('Depot')
  await page.reload()
  await drawn()
  await dialogOutlasts(page, async (dialog) => {
    await drawn()
    await holds(dialog.getByLabel('Site name'), 'Depot')
  })
})

test('the profile’s forms outlast reload and Back without their passwords, until sign-out', async () => {
  const admin = await newAdmin()
  const page = await visit('/settings/profile', admin)
  await press(page, 'Change address')
  await page.getByLabel('New address').fill('half@exam')
  await press(page, 'Change password')
  await press(page, 'Delete account')
  const password = page.getByLabel('New password', { exact: true })
  await password.fill('s3cret-horse-1')
  expect(await stored(page)).not.toContain('s3cret')
  await outlasts(page, async () => {
    await holds(page.getByLabel('New address'), 'half@exam')
    await holds(password, '')
    await page.getByRole('button', { name: 'Export or delete the company' }).waitFor()
  })

  await press(page, 'Export or delete the company')
  await press(page, 'Delete company')
  const name = page.getByLabel('Type the company’s name to confirm')
  await name.fill('Test Co')
  await dialogOutlasts(page, () => holds(name, 'Test Co'))
  await press(page.getByRole('dialog'), 'Cancel')
  await signOut(page)
  expect(await stored(page)).not.toContain('half@exam')
})

test('a feed’s key is never kept, and the browser asks before a reload drops it', async () => {
  const page = await visit('/intelligence', await newAdmin())
  const asked: string[] = []
  page.on('dialog', (dialog) => (asked.push(dialog.type()), dialog.accept()))
  await page.getByRole('switch', { name: 'URLhaus' }).first().click()
  const key = page.getByRole('dialog').getByLabel('Key', { exact: true })
  await key.fill('s3cret')
  expect(await stored(page)).not.toContain('s3cret')
  await dialogOutlasts(page, () => holds(key, ''))
  expect(asked).toEqual(['beforeunload'])
})

test('an exception on a second page keeps its reason until it is cancelled', async () => {
  const { manager, addCompany } = await createPartner(partner.product)
  await addCompany('North')
  for (const index of upTo(11)) {
    await manager.call(addAllowed, { body: { entry: { value: `safe${index}.example` } } })
  }
  const page = await visit('/customers', manager)
  await press(page, 'View North')
  await page.waitForURL('**/dashboard')
  await page.goto(`${partner.product.url}/intelligence?view=allow-list`)
  await press(page, 'Next page')
  await page.getByText('Page 2 of 2').waitFor()
  const open = () => page.getByRole('button', { name: 'Make exception:' }).click()
  await open()
  const reason = page.getByLabel('Reason')
  await reason.fill('A lab')
  await dialogOutlasts(page, () => holds(reason, 'A lab'))
  await press(page, 'Cancel')
  await open()
  await holds(reason, '')
})

test('an erasure on a second page outlasts reload and Back, and the list then falls back', async () => {
  const admin = await newAdmin()
  for (const index of upTo(26)) {
    const collector = { name: `Script ${index}`, source: 'dns-queries' }
    const { id } = await admin.call(createCollector, { body: { collector } })
    await admin.call(deleteCollector, { params: { collectorUuid: id } })
  }
  const page = await visit('/collectors', admin)
  await press(page, 'Next page')
  await page.getByText('Page 2 of 2').waitFor()
  const erase = page.getByRole('button', { name: 'Erase data of' })
  const name = (await erase.getAttribute('aria-label'))!.replace('Erase data of ', '')
  await erase.click()
  const typed = page.getByLabel('Type the collector’s name to confirm')
  await typed.fill(name)
  await dialogOutlasts(page, () => holds(typed, name))
  await press(page.getByRole('dialog'), 'Erase data')
  await expect.poll(() => erase.count()).toBe(25)
})

test('without a router, the user being edited outlasts a reload', async () => {
  const { page } = await partner.open('<sonde-login></sonde-login><sonde-users></sonde-users>')
  await submitLogin(page, await newAdmin())
  await press(page, 'Test Admin')
  const name = page.getByRole('dialog').getByLabel('Name')
  await name.fill('Renamed')
  await page.reload()
  await holds(name, 'Renamed')
})

test('without a router, a detailed view and a half-entered period outlast a reload', async () => {
  const admin = await newAdmin()
  await admin.call(loadSample)
  const { page } = await partner.open(
    '<sonde-login></sonde-login><sonde-dashboard></sonde-dashboard>',
  )
  await submitLogin(page, admin)
  await page.getByLabel('Period', { exact: true }).selectOption('custom')
  await page.getByLabel('From', { exact: true }).fill('2025-03-04')
  await page
    .getByRole('button', { name: /^Investigate / })
    .first()
    .click()
  const dialog = page.getByRole('dialog', { name: 'Detailed view' })
  await dialog.waitFor()
  await page.reload()
  await dialog.getByRole('button', { name: 'Close', exact: true }).last().click()
  await dialog.waitFor({ state: 'detached' })
  await page.reload()
  await holds(page.getByLabel('From', { exact: true }), '2025-03-04')
  expect(await dialog.count()).toBe(0)
})

test('the chart’s zoom and datasets outlast reload and Back, and another period ends the zoom', async () => {
  const admin = await newAdmin()
  await admin.call(loadSample)
  const page = await visit('/dashboard?period=last-7-days', admin)
  const dataset = page.getByRole('group', { name: 'Datasets shown' }).getByRole('button').first()
  const reset = page.getByRole('button', { name: 'Reset zoom' })
  await dataset.click()
  await page.getByRole('slider').press('+')
  await reset.waitFor()
  await outlasts(page, async () => {
    await reset.waitFor()
    await expect.poll(() => dataset.getAttribute('aria-pressed')).toBe('false')
  })
  await page.getByLabel('Period', { exact: true }).selectOption('last-30-days')
  await page.reload()
  await page.getByRole('slider').waitFor()
  expect(await reset.count()).toBe(0)
})

test('a reload keeps the queue’s customer as a filter, and a half-typed customer', async () => {
  const { manager, addCompany } = await createPartner(partner.product)
  const { uuid } = await addCompany('North')
  const page = await visit('/queue', manager)
  const customer = page.getByRole('combobox', { name: 'Customer', exact: true })
  await customer.selectOption(uuid)
  await page.reload()
  await expect.poll(() => customer.inputValue()).toBe(uuid)
  await page.getByText('Viewing your own company').waitFor()

  await page.getByRole('link', { name: 'Customers' }).click()
  await press(page, 'Add customer')
  await page.getByLabel('Company name').fill('South')
  await page.reload()
  expect(await page.getByLabel('Company name').inputValue()).toBe('South')
})

test('a chosen language outlasts the address’s, and follows the person to another browser', async () => {
  const admin = await newAdmin()
  const page = await visit('/collectors?lng=en', admin)
  await press(page, 'Account menu')
  const saved = page.waitForResponse((reply) => reply.request().method() === 'PUT')
  await page.getByLabel('Language').selectOption('es')
  await saved
  await page.reload()
  await page.getByRole('link', { name: 'Incidentes' }).waitFor()
  await (await visit('/collectors', admin)).getByRole('link', { name: 'Incidentes' }).waitFor()
})

test('on a phone the menu opens by job, and a page says that it is loading until its code comes', async () => {
  const page = await visit('/collectors', await newAdmin(), 375)
  let release
  const held = new Promise((resolve) => (release = resolve))
  await page.route('**/chunks/labels-*', (route) => held.then(() => route.continue()))
  await press(page, 'Menu')
  await page.getByRole('group', { name: 'Configure' }).getByRole('link', { name: 'Labels' }).click()
  await page.locator('main > .loading').waitFor()
  expect(await page.getByRole('navigation').count()).toBe(0)
  release()
  await page.getByRole('heading', { name: 'Labels', exact: true }).waitFor()
  await page.locator('main > .loading').waitFor({ state: 'detached' })
})

test.each([375, 900, 1440, 1920])('the login’s cards are centred at %i px', async (width) => {
  const { page } = await partner.open('', { options: { viewport: { width, height: 900 } } })
  await page.goto(`${partner.product.url}/account/login`)
  await page.locator('sonde-login .sonde-root').waitFor()
  const cards = await page.locator('[part=promo]:visible, [part=card]:visible').all()
  const [first, last] = [(await cards[0]!.boundingBox())!, (await cards.at(-1)!.boundingBox())!]
  expect(first.x).toBeCloseTo(width - last.x - last.width, 0)
})
