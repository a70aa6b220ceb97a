import { createAccount } from '../support/api.ts'
import { launchBrowser } from '../support/browser.ts'
import { startHostSite } from '../support/host-site.ts'
import { startProduct } from '../support/product.ts'
import { bytesInReactApp } from './support/login-bytes.ts'
import { loginPeers, type Widget } from './support/login-peers.ts'
import { serveWidget } from './support/widget-site.ts'

const ROUNDS = Number(process.env.SONDE_BENCH_RUNS ?? 5)
const CPU_SLOWDOWN = 4
const BYTES_A_SECOND = 1_600_000 / 8
const NETWORK = {
  offline: false,
  latency: 150,
  downloadThroughput: BYTES_A_SECOND,
  uploadThroughput: BYTES_A_SECOND,
}

const SONDE: Widget = {
  name: 'Sonde',
  html: '<sonde-login></sonde-login><script type="module" src="/embed/sonde.js"></script>',
  files: {},
}

/** Each time is taken just after the frame that shows it, from the start of the navigation. */
const PROBES = `
  const hasField = (root) => [...root.querySelectorAll('*')].some((element) =>
    element.matches('input:is([type=email], [type=text]):enabled:not([readonly])')
      ? element.checkVisibility({ visibilityProperty: true }) && element.offsetWidth > 0
      : element.shadowRoot && hasField(element.shadowRoot))
  const painted = (done) => setTimeout(() => done(performance.now()))
  window.typeable = new Promise(function look(done) {
    requestAnimationFrame(() => (hasField(document) ? painted(done) : look(done)))
  })
  window.ready = new Promise((done) =>
    addEventListener('sonde-ready', () => requestAnimationFrame(() => painted(done))))`

const peers = await loginPeers()
const host = await startHostSite()
const product = await startProduct({ SONDE_ALLOWED_ORIGINS: host.origin })
const browser = await launchBrowser()
const entrants = await Promise.all(
  [SONDE, ...peers].map(async (widget) => ({
    widget,
    site: await serveWidget(widget, widget === SONDE ? product.url : undefined),
    visits: [] as Visit[],
  })),
)

type Entrant = (typeof entrants)[number]
type Visit = Record<'typeable' | 'working' | 'bytes', number>

/** A new page has a context of its own, so nothing is cached or connected. */
async function visit({ widget, site }: Entrant): Promise<Visit> {
  const page = await browser.newPage()
  page.setDefaultTimeout(60_000)
  const devtools = await page.context().newCDPSession(page)
  await devtools.send('Network.enable')
  // The browser also resolves no name but loopback's.
  await devtools.send('Network.setBlockedURLs', { urls: ['https://*'] })
  await devtools.send('Network.emulateNetworkConditions', NETWORK)
  await devtools.send('Emulation.setCPUThrottlingRate', { rate: CPU_SLOWDOWN })
  await page.addInitScript(PROBES)
  await page.goto(site.url, { waitUntil: 'commit' })
  const time = async (name: string) => Number(await (await page.waitForFunction(name)).jsonValue())
  const typeable = await time('window.typeable')
  // A peer is taken to work as soon as its field shows.
  const working = widget === SONDE ? Math.max(typeable, await time('window.ready')) : typeable
  await page.close()
  return { typeable, working, bytes: site.takeBytes() }
}

function medians({ visits }: Entrant): Visit {
  const median = (name: keyof Visit) =>
    visits.map((one) => one[name]).sort((one, other) => one - other)[visits.length >> 1]!
  return { typeable: median('typeable'), working: median('working'), bytes: median('bytes') }
}

function printRow(name: string, cells: (string | number)[]) {
  const texts = cells.map((cell) => (typeof cell === 'number' ? cell.toFixed(0) : cell))
  console.log(`  ${name.padEnd(26)}${texts.map((text) => text.padStart(14)).join('')}`)
}

function compare(what: string, ours: number, measure: keyof Visit, target: number) {
  const ratio = ours / Math.min(...entrants.slice(1).map((peer) => medians(peer)[measure]))
  printRow(what, [ratio.toFixed(2), `${ratio <= target ? 'within' : 'OVER'} ${target}`])
  if (!(ratio <= target)) process.exitCode = 1
}

try {
  const inApp = await bytesInReactApp(browser, host, product.url, await createAccount(product.url))
  // This fills our site's memory from the product, as the peers' sites are filled already.
  await visit(entrants[0]!)
  for (let round = 0; round < ROUNDS; round++) {
    for (const entrant of entrants) entrant.visits.push(await visit(entrant))
  }

  printRow(`Median of ${ROUNDS}`, ['Typeable, ms', 'Working, ms', 'Gzipped bytes'])
  for (const entrant of entrants) printRow(entrant.widget.name, Object.values(medians(entrant)))
  printRow('Sonde in a React app', ['', '', inApp.signingIn])
  console.log('Sonde / the best peer')
  const { typeable, working } = medians(entrants[0]!)
  compare('Time until typeable', typeable, 'typeable', 0.4)
  compare('Time until fully working', working, 'working', 0.7)
  compare('Bytes in a React app', inApp.signingIn, 'bytes', 1)
} finally {
  await Promise.all([browser.close(), product.stop(), host.stop()])
  await Promise.all(entrants.map(({ site }) => site.stop()))
}
