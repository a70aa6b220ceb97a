import { afterAll, beforeAll, expect, test } from 'vitest'
import { createUpload, getUpload, sendUpload } from '../../src/contract/api/uploads.ts'
import { getTraffic } from '../../src/contract/api/activity.ts'
import { line, lines } from '../server/sources/uploads/support.ts'
import { createAccount } from '../support/api.ts'
import { launchBrowser } from '../support/browser.ts'
import { newAccount } from '../support/new-account.ts'
import { startHostSite } from '../support/host-site.ts'
import { signIn } from '../support/portal.ts'
import { startProduct, type Product } from '../support/product.ts'
import { YEAR_2025 } from '../support/traffic.ts'

let site: Awaited<ReturnType<typeof startHostSite>>
let product: Product
beforeAll(async () => {
  site = await startHostSite()
  product = await startProduct({ SONDE_ALLOWED_ORIGINS: site.origin })
})
afterAll(() => Promise.all([product.stop(), site.stop()]))

const fileOf = (name: string, text: string) => ({
  name,
  mimeType: 'text/plain',
  buffer: Buffer.from(text),
})

test('logs chosen in quick succession are all read, and their rows lead to the incident', async ({
  onTestFinished,
}) => {
  const browser = await launchBrowser()
  onTestFinished(() => browser.close())
  const { email, password } = await newAccount(product.url)
  const page = await browser.newPage()
  const script = `<script type="module" src="${product.url}/embed/sonde.js"></script>`
  const body = '<sonde-login></sonde-login><sonde-uploads></sonde-uploads>'
  await page.goto(site.serve('/', `<!doctype html><html lang="en">${script}<body>${body}`))
  await signIn(page, email, password)
  const row = (name: string) =>
    page.getByRole('listitem').filter({ has: page.getByText(name, { exact: true }) })

  const logs = page.getByLabel('Choose a log file')
  await logs.setInputFiles([fileOf('a.log', lines(0, 20)), fileOf('empty.log', '')])
  await logs.setInputFiles(fileOf('grown.log', lines(0, 25)))
  await row('grown.log').getByText('20 more events are already in a.log').waitFor()
  await row('a.log').getByText('20 events, not checked against known threats').waitFor()

  await page.getByRole('radio', { name: 'Indicator list' }).check()
  await page.getByLabel('Choose an indicator list').setInputFiles(fileOf('l.txt', 'bad.example\n'))
  await page.getByText('1 indicator was understood.').waitFor()
  await page.getByRole('button', { name: 'Save the list' }).click()
  await row('a.log').getByText('20 events, 2 threat contacts').waitFor()

  await page.getByRole('button', { name: 'Delete a.log' }).click()
  const confirmation = page.getByRole('dialog')
  await confirmation.getByText('grown.log has the same content').waitFor()
  await confirmation.getByRole('button', { name: 'Delete' }).click()
  await row('grown.log').getByText('25 events, 3 threat contacts').waitFor()

  await row('grown.log').getByRole('button', { name: 'Show 1 incident' }).click()
  await page.getByRole('dialog').getByText('10.0.0.1').first().waitFor()
})

test('a table that can be read two ways waits for its columns to be confirmed', async ({
  onTestFinished,
}) => {
  const browser = await launchBrowser()
  onTestFinished(() => browser.close())
  const { email, password } = await newAccount(product.url)
  const page = await browser.newPage()
  const script = `<script type="module" src="${product.url}/embed/sonde.js"></script>`
  const body = '<sonde-login></sonde-login><sonde-uploads></sonde-uploads>'
  await page.goto(site.serve('/columns', `<!doctype html><html lang="en">${script}<body>${body}`))
  await signIn(page, email, password)

  const table =
    'time,host,src_ip,dest_ip\n2025-03-05T10:00:00Z,malware.sonde.test,10.0.0.7,203.0.113.10'
  await page
    .getByLabel('Choose a log file')
    .setInputFiles([fileOf('t.csv', table), fileOf('a.log', lines(0, 5))])
  await page.getByText('5 events, not checked').first().waitFor()
  const firstRows = page.getByRole('table', { name: 'The first rows, as they will be read' })
  await firstRows.getByRole('columnheader', { name: 'Destination name' }).waitFor()
  await page.getByRole('combobox', { name: 'host' }).selectOption({ label: 'Client name' })
  await firstRows.getByRole('columnheader', { name: 'Client name' }).waitFor()
  await page.getByRole('button', { name: 'Upload with these columns' }).click()
  await page.getByText('1 event, not checked').first().waitFor()
  await expect.poll(() => page.getByText('until they are confirmed').count()).toBe(0)
})

test('a file that a crash interrupted is accepted at once, and counts once', async () => {
  const { call } = await createAccount(product.url)
  const events = 100_000
  const file = Buffer.from(
    Array.from({ length: events }, (_, at) => line(`h${at % 50}.example`, at / 10)).join(''),
  )
  async function announce() {
    const upload = { name: 'a.log', size: file.length, kind: 'log' as const }
    return { uuid: (await call(createUpload, { body: { upload } })).id }
  }
  const counted = async () => (await call(getTraffic, { body: YEAR_2025 })).totals.All

  const params = await announce()
  const interrupted = call(sendUpload, { params, file }).catch(() => undefined)
  await expect.poll(counted, { timeout: 60_000, interval: 10 }).toBeGreaterThan(0)
  await product.halt('SIGKILL')
  await interrupted
  await product.start()

  const again = await call(sendUpload, { params: await announce(), file })
  expect(again).toMatchObject({ status: 'done', duplicate_of: null })
  expect((await call(getUpload, { params })).error).toContain('interrupted')
  expect(await counted()).toBe(events)
})
