import { Resolver } from 'node:dns/promises'
import { readFile } from 'node:fs/promises'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { launchBrowser } from './browser.ts'
import { startUpstream, UPSTREAM_ANSWER } from './dns.ts'
import { startHostSite } from './host-site.ts'
import { signIn, signUp, timelineRows, timelineTotals } from './portal.ts'
import { startProduct, type Launch } from './product.ts'

const EMAIL = 'admin@company.example'

const BIND_LOG = `
10-Mar-2025 09:15:02.101 queries: info: client @0x7f00 192.0.2.10#4011 (www.bad.example): query: www.bad.example IN A + (192.0.2.53)
10-Mar-2025 09:20:44.512 queries: info: client @0x7f00 192.0.2.11#4012 (news.example): query: news.example IN A + (192.0.2.53)
10-Mar-2025 14:05:09.007 queries: info: client @0x7f00 192.0.2.10#4013 (bad.example): query: bad.example IN A + (192.0.2.53)
`

/** The steps from sign-up to a threat on the timeline, on a server's very first start. */
export function firstJourney(launch: () => Launch = () => ({})) {
  let browser, upstream, site, product, page
  const pageErrors = []

  function lookUp(name) {
    const resolver = new Resolver({ timeout: 20_000, tries: 1 })
    resolver.setServers([`127.0.0.1:${product.dnsPort}`])
    return resolver.resolve4(name)
  }

  function upload(label, name, text) {
    const file = { name, mimeType: 'text/plain', buffer: Buffer.from(text) }
    return page.getByLabel(label).setInputFiles(file)
  }

  beforeAll(async () => {
    upstream = await startUpstream()
    site = await startHostSite()
    product = await startProduct(
      { SONDE_DNS_UPSTREAM: upstream.address, SONDE_ALLOWED_ORIGINS: site.origin },
      { ...launch(), firstStart: true },
    )
    browser = await launchBrowser()
    const context = await browser.newContext({ timezoneId: 'UTC' })
    context.on('weberror', (error) => pageErrors.push(error.error().message))
    page = await context.newPage()
  })

  afterAll(async () => {
    await browser?.close()
    await Promise.all([product?.stop(), site?.stop(), upstream?.stop()])
  })

  it('sends a person who signs up and in to /start', async () => {
    await signUp(page, product.url, EMAIL)
    await page.waitForURL('**/account/sign-up/success')
    await page.getByRole('button', { name: 'Go to Login' }).click()
    await page.waitForURL('**/account/login')
    await signIn(page, EMAIL)
    await expect.poll(() => page.url()).toBe(`${product.url}/start`)
  })

  it('creates a gateway, shows the dig command and notices the first query', async () => {
    await page.getByRole('radio', { name: 'Not able to' }).check()
    await page.getByRole('button', { name: 'Next' }).click()
    await expect.poll(() => page.getByLabel('Addresses').inputValue()).toBe('127.0.0.1')
    await page.getByLabel('Name', { exact: true }).fill('Head office')
    await page.getByRole('button', { name: 'Create gateway' }).click()
    await page.getByText(`dig @127.0.0.1 -p ${product.dnsPort} malware.sonde.test`).waitFor()
    await page.getByText('Waiting for the first query').waitFor()

    expect(await lookUp('www.company.example')).toEqual([UPSTREAM_ANSWER])
    await page.getByText('Receiving data').waitFor()
    await page.getByRole('button', { name: 'Go to dashboard' }).click()
    await page.waitForURL('**/dashboard')
  })

  it('shows a test threat on the open dashboard, with a notification', async () => {
    await expect
      .poll(() => timelineTotals(page))
      .toMatchObject({ Malware: '0', 'All Traffic': '1' })
    await lookUp('malware.sonde.test')
    await expect
      .poll(() => timelineTotals(page))
      .toMatchObject({ Malware: '1', 'All Traffic': '2' })
    await page.getByRole('button', { name: 'Show: Notifications' }).click()
    await page.getByRole('article').getByText('malware[.]sonde[.]test').waitFor()
    expect(upstream.queries.map(({ name }) => name)).toEqual(['www.company.example'])
  })

  it("places an uploaded log's matches at the log's own times", async () => {
    await page.getByRole('radio', { name: 'Indicator list' }).check()
    await upload('Choose an indicator list', 'own-list.txt', 'bad.example\n')
    await page.getByText('1 indicator was understood.').waitFor()
    await page.getByRole('button', { name: 'Save the list' }).click()
    await page
      .getByText(/1 indicator(?! was)/)
      .first()
      .waitFor()
    await page.getByRole('radio', { name: 'Log', exact: true }).check()
    await upload('Choose a log file', 'queries.log', BIND_LOG)
    await page.getByRole('button', { name: 'Show on the timeline' }).first().click()

    await expect
      .poll(() => timelineTotals(page))
      .toMatchObject({ Malware: '2', 'All Traffic': '3' })
    const matches = (await timelineRows(page)).slice(0, -1).filter((row) => row.Malware === '1')
    expect(matches.map((row) => row.Time)).toEqual([
      expect.stringMatching(/Mar 10, 2025.*09:00/),
      expect.stringMatching(/Mar 10, 2025.*14:00/),
    ])
  })

  it('saves the same figures as a CSV file', async () => {
    const saved = page.waitForEvent('download')
    await page.getByRole('button', { name: 'Download CSV' }).press('Enter')
    const download = await saved
    expect(download.suggestedFilename()).toBe('threats-2025-03-10-to-2025-03-10.csv')
    const lines = (await readFile(await download.path(), 'utf8')).trimEnd().split('\r\n')
    expect(lines).toHaveLength(25)
    expect(lines[0]).toMatch(/^\ufeff"Time \(UTC\)","Instant \(UTC\)","C&C","Malware"/)
    expect(lines[10]).toBe('"2025-03-10 09:00","2025-03-10T09:00:00.000Z",0,1,0,0,0,2')
  })

  it('shows the other panels while one call hangs and one panel throws', async () => {
    const other = await page.context().newPage()
    await other.route('**/traffic', () => {})
    // The timeline alone reads its colours in this way.
    await other.addInitScript(() => {
      const read = getComputedStyle
      window.getComputedStyle = (element, pseudo) => {
        if (element.matches('[data-probe]') && !document.body.dataset.mended)
          throw new Error('Broken')
        return read(element, pseudo)
      }
    })
    await other.goto(page.url())
    const fault = other.getByRole('alert').filter({ hasText: 'This could not be shown' })
    await fault.waitFor()
    await other.getByRole('heading', { name: 'Threats found' }).waitFor()
    await other.getByRole('group', { name: 'Contacts by threat type' }).waitFor()

    await other.evaluate(() => (document.body.dataset.mended = 'yes'))
    await fault.getByRole('button', { name: 'Try again' }).click()
    await other.getByRole('slider').waitFor()
    await other.close()
  })

  it('still has all of it after a restart', async () => {
    await product.halt()
    await product.start()
    await page.reload()
    await expect
      .poll(() => timelineTotals(page))
      .toMatchObject({ Malware: '2', 'All Traffic': '3' })
    await page.getByText('own-list.txt').first().waitFor()

    await page.getByLabel('Period', { exact: true }).selectOption('last-7-days')
    await lookUp('bad.example')
    await expect
      .poll(() => timelineTotals(page))
      .toMatchObject({ Malware: '2', 'All Traffic': '3' })
    // The notifications were unfolded before the reload.
    await page.getByRole('article').getByText('malware[.]sonde[.]test').waitFor()
  })

  it('signs in and shows the same chart in a plain page on a second origin', async () => {
    const inPortal = await timelineRows(page)
    const html = `<!doctype html>
      <title>Partner</title>
      <script type="module" src="${product.url}/embed/sonde.js"></script>
      <sonde-login></sonde-login>
      <sonde-threat-timeline period="last-7-days"></sonde-threat-timeline>`
    await page.goto(site.serve('/', html))
    await signIn(page, EMAIL)
    await page.locator('sonde-threat-timeline canvas').first().waitFor()
    await expect.poll(() => timelineRows(page)).toEqual(inPortal)
  })

  it('threw no error in any page', () => {
    expect(pageErrors).toEqual([])
  })
}
