import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { gzipSync } from 'node:zlib'
import { beforeAll, expect, it, onTestFinished } from 'vitest'
import { createApiKey } from '../../src/contract/api/api-keys.ts'
import { createAppliance, getActivation } from '../../src/contract/api/appliances.ts'
import { getBilling } from '../../src/contract/api/billing.ts'
import { createCollector } from '../../src/contract/api/collector-list.ts'
import { getIncident } from '../../src/contract/api/incident-detail.ts'
import { listIncidents } from '../../src/contract/api/incidents.ts'
import { addOwnIndicator } from '../../src/contract/api/intel.ts'
import { listNotifications } from '../../src/contract/api/notifications.ts'
import { createAccount, type Account } from '../support/api.ts'
import { PAGES, snippet } from '../support/manual.ts'
import { CHECKOUT, emptyFolder } from '../support/outside.ts'
import { partnerSite, submitLogin } from '../support/partner-page.ts'
import { createPartner, type Partner } from '../support/partner.ts'
import { enrol } from '../support/second-factor.ts'

const LANGUAGES = ['sh', 'console', 'html', 'js', 'ts', 'tsx', 'vue']
const NOT_RUN = /^(#|\/\/|<!--) Not run\b/
/** Package scripts are whole suites or servers. The project tests check that they exist. */
const ONLY_NPM = /^((\w+=\S+ )*(npm|npx sonde serve)\b.*\n)+$/

const host = partnerSite()
const folder = emptyFolder('manual')
const taken = new Set<string>()
let admin: Account
let partner: Partner

beforeAll(async () => {
  admin = await createAccount(host.product.url)
  partner = await createPartner(host.product)
  symlinkSync(join(CHECKOUT, 'server/bin/sonde.js'), join(folder, 'sonde'))
})

/** Tests one block, with the manual's example addresses replaced by those of this run. */
function block(page: string, text: string, test: (code: string) => Promise<unknown>) {
  const code = snippet(page, text)
  taken.add(page + code)
  it(`runs the block of ${page} with ${text}`, () =>
    test(
      code
        .replace(/https:\/\/sonde\.example|http:\/\/127\.0\.0\.1:8080/g, host.product.url)
        .replace('-p 5300', `-p ${host.product.dnsPort}`)
        .replaceAll('person@company.example', admin.email),
    ))
}

function terminal(variables = {}) {
  const PATH = folder + delimiter + process.env.PATH
  return { cwd: folder, env: { ...host.product.env, PATH, ...variables } }
}

async function shell(code: string, variables = {}) {
  const bash = ['-euo', 'pipefail', '-c', code]
  return (await promisify(execFile)('bash', bash, terminal(variables))).stdout
}

const reply = async (code: string, variables = {}) => JSON.parse(await shell(code, variables))
const script = (code: string) => `<script type="module">${code}</script>`

/** A page with one script tag: the block's own, if it has one. */
async function open(html: string, query = '') {
  const loader = `<script type="module" src="${host.product.url}/embed/sonde.js"></script>`
  const body = `<!doctype html><html lang="en">${html.includes('sonde.js') ? '' : loader}${html}`
  const { page } = await host.open('')
  await page.goto(host.site.serve('/manual', body) + query)
  return page
}

/** A new company with one incident, and an API key for it. */
async function withIncident() {
  const account = await createAccount(host.product.url)
  const indicator = { value: 'bad.example', threat_type: 'Malware' }
  await account.call(addOwnIndicator, { body: { indicator } })
  const collector = { name: 'Script', source: 'dns-queries' }
  const { id: collectorId } = await account.call(createCollector, { body: { collector } })
  const key = account.company.custom_collector_api_key
  await fetch(`${host.product.url}/collectors/${collectorId}/dns/queries?key=${key}`, {
    method: 'POST',
    body: JSON.stringify([{ timestamp: new Date(), client_ip: '10.0.0.7', name: 'bad.example' }]),
  })
  const incidents = async () => (await account.call(listIncidents, { body: {} }))[1]
  await expect.poll(incidents).toHaveLength(1)
  const body = { name: 'Tickets', scopes: ['incidents:read', 'incidents:write'] }
  const API_KEY = (await account.call(createApiKey, { body })).key
  return { account, id: (await incidents())[0].id, API_KEY }
}

block('docs/api.md', 'sign_in', async (code) => {
  const { token, company } = await reply(code, { PASSWORD: admin.password })
  expect([typeof token, company.id]).toEqual(['string', admin.company.id])
})

block('docs/gateway.md', '/gateways', async (code) => {
  const gateway = await reply(code, { COMPANY_ID: admin.company.id, TOKEN: admin.token })
  expect(gateway).toMatchObject({ name: 'Main office', pending_proofs: [] })
})

for (const page of ['README.md', 'docs/getting-started.md']) {
  block(page, 'dig @', async (code) => {
    await expect.poll(() => shell(code)).toContain('192.0.2.53')
    await expect
      .poll(async () => (await admin.call(listNotifications, { query: {} }))[1])
      .toMatchObject([{ destination: 'malware.sonde.test' }])
  })
}

block('docs/appliance.md', '$CODE', async (code) => {
  const body = { appliance: { name: 'Firewall', source: 'firewall-log' } }
  const params = { collectorUuid: (await admin.call(createAppliance, { body })).id }
  const CODE = (await admin.call(getActivation, { params })).code
  const onLoopback = code.replace('5514', '127.0.0.1:0 --state state')
  const appliance = spawn('bash', ['-c', `exec ${onLoopback}`], terminal({ CODE }))
  const ended = once(appliance, 'exit')
  onTestFinished(async () => void (appliance.kill() && (await ended)))
  let output = ''
  for (const stream of [appliance.stdout, appliance.stderr]) {
    stream.on('data', (chunk) => (output += chunk))
  }
  await expect.poll(() => output).toContain('is ready')
})

block('docs/collector-api.md', 'Idempotency-Key', async (written) => {
  // A resend has the same records.
  const code = written.replace('$(date +%s)', String(Math.floor(Date.now() / 1000)))
  const body = { collector: { name: 'Script', source: 'dns-queries' } }
  const variables = {
    COLLECTOR_ID: (await admin.call(createCollector, { body })).id,
    COLLECTOR_KEY: admin.company.custom_collector_api_key,
  }
  expect(await reply(code, variables)).toMatchObject({ accepted: 1, duplicate: false })
  expect(await reply(code, variables)).toMatchObject({ duplicate: true })
})

block('docs/uploads.md', '--column', async (code) => {
  const rows =
    'time,src_ip,host,Remote site\n2025-03-05T10:00:00Z,10.0.0.7,fw.example,bad.example\n'
  writeFileSync(join(folder, 'export.csv'), rows)
  expect(await reply(code)).toMatchObject({ client: '10.0.0.7', destination: 'bad.example' })
})

block('docs/uploads.md', 'queries.log.gz', async (code) => {
  const fixture = (path: string) => readFileSync(join(CHECKOUT, 'tests/fixtures', path))
  writeFileSync(join(folder, 'queries.log.gz'), gzipSync(fixture('logs/bind.log')))
  writeFileSync(join(folder, 'list.csv'), fixture('lists/indicators.csv'))
  expect(JSON.parse((await shell(code)).split('\n')[1]!)).toMatchObject({
    time: '2024-03-05T09:00:01.000Z',
    threat: { indicator: 'bad.example' },
  })
})

block('docs/tiers.md', 'set-tier', async (code) => {
  await shell(code)
  expect(await admin.call(getBilling)).toMatchObject({ tier: 'insights' })
})

block('docs/providers.md', 'CUSTOMER_UUID', async (code) => {
  const variables = { CUSTOMER_UUID: (await partner.addCompany()).uuid, PARTNER_KEY: partner.key }
  const { url, msp_auth_token } = await reply(code, variables)
  expect(url).toContain(`msp_auth_token=${msp_auth_token}`)
})

block('docs/providers.md', 'partner/revocations', async (code) => {
  expect(await reply(code, { PARTNER_KEY: partner.key })).toEqual({ sessions_ended: 0 })
})

block('docs/accounts.md', 'reset-second-factor', async (code) => {
  const person = await createAccount(host.product.url)
  await enrol(person)
  await shell(code.replace(admin.email, person.email))
  const signIn = snippet('docs/api.md', 'sign_in')
    .replace('http://127.0.0.1:8080', host.product.url)
    .replace('person@company.example', person.email)
  expect(await reply(signIn, { PASSWORD: person.password })).toHaveProperty('token')
})

for (const path of ['README.md', 'docs/embedding.md']) {
  block(path, 'sonde-threat-timeline', async (code) => {
    const page = await open(code)
    await submitLogin(page, admin)
    await page.locator('sonde-threat-timeline canvas').first().waitFor()
  })
}

block('docs/embedding.md', 'scope="north"', async (code) => {
  await (await open(code)).getByLabel('Contraseña', { exact: true }).waitFor()
})

block('docs/embedding.md', 'getToken', async (code) => {
  const customer = await partner.addCompany('North Office')
  host.site.serve('/sonde-token', JSON.stringify(await partner.mint(customer)))
  const page = await open(code.replace('CUSTOMER_UUID', customer.uuid))
  await page.locator('sonde-company-banner').getByText('North Office').waitFor()
  await page.getByRole('button', { name: 'Load sample data' }).waitFor()
})

const LOGIN = '<sonde-session><sonde-login></sonde-login></sonde-session>'

block('docs/embedding.md', 'consumeUrl', async (code) => {
  const page = await open(LOGIN + script(code), '?so=401&tab=2')
  await page.getByText('Authentication failed').waitFor()
  expect(new URL(page.url()).search).toBe('?tab=2')
})

block('docs/embedding.md', 'sonde-navigate', async (code) => {
  const page = await open(LOGIN + script(code))
  await submitLogin(page, admin)
  await page.waitForURL('**/security/dashboard')
})

block('docs/embedding.md', 'sonde-incident-open', async (code) => {
  const { account, id } = await withIncident()
  const tags = '<sonde-login></sonde-login><sonde-dashboard></sonde-dashboard>'
  const page = await open(tags + script(code))
  await submitLogin(page, account)
  await page.getByRole('button', { name: /^Investigate / }).click()
  await page.waitForURL(`**/customers/${account.company.uuid}/alerts/${id}`)
  expect(await page.getByRole('dialog').count()).toBe(0)
})

block('docs/ticket-systems.md', 'incident_changes', async (code) => {
  const { id, API_KEY } = await withIncident()
  const { changes } = await reply(code, { API_KEY, CURSOR: '' })
  expect(changes[0]).toMatchObject({ change: 'opened', incident: { id } })
})

block('docs/ticket-systems.md', 'PATCH', async (code) => {
  const { account, id, API_KEY } = await withIncident()
  await shell(code, { API_KEY, INCIDENT_ID: id })
  const { incident } = await account.call(getIncident, { params: { incidentUuid: id } })
  expect(incident).toMatchObject({ state: 'closed', assignee: 'Service desk' })
})

block('docs/embedding.md', '--sonde-accent', async (code) => {
  const page = await open(code)
  await page.getByText('Example Security').waitFor()
  const button = page.getByRole('button', { name: 'Sign in', exact: true })
  await expect
    .poll(() => button.evaluate((element) => getComputedStyle(element).backgroundColor))
    .toBe('rgb(11, 110, 110)')
})

block('docs/translations.md', 'Se connecter', async (code) => {
  await (await open(LOGIN + script(code))).getByRole('button', { name: 'Se connecter' }).waitFor()
})

block('docs/headless-core.md', 'sonde.createSession', async (code) => {
  // From the source, which spares a build. tests/outside imports the built package in Node.
  const core = pathToFileURL(join(CHECKOUT, 'src/core/index.ts')).href
  writeFileSync(join(folder, 'example.mjs'), code.replace('sonde-elements/core', core))
  const variables = { PASSWORD: admin.password, TSX: join(CHECKOUT, 'node_modules/.bin/tsx') }
  const output = await shell('"$TSX" example.mjs', variables)
  expect(output).toMatch(/^Test Company\n[\s\S]*2025-03-07/)
})

block('docs/pinning.md', 'versions.json', async (code) => {
  const { current, versions } = await reply(code)
  expect(versions[0]).toMatchObject({ version: current, import_map: expect.any(String) })
})

block('docs/pinning.md', 'INTEGRITY', async (code) => {
  const { versions } = await (await fetch(`${host.product.url}/embed/versions.json`)).json()
  const [{ src, integrity }] = versions
  const page = await open(code.replace('SRC', src).replace('INTEGRITY', integrity))
  await page.getByLabel('Email').waitFor()
})

block('docs/pinning.md', 'copy-embed', async (code) => {
  const copy = (await shell(code)).trim()
  expect(readFileSync(join(copy, 'sonde.js'), 'utf8')).toContain('sonde-')
})

block('docs/marketplace.md', 'sonde-activation-card', async (code) => {
  const page = await open(code, '?aws_status=successful&aws_subscription=' + crypto.randomUUID())
  await page.getByLabel('Password', { exact: true }).waitFor()
  expect(new URL(page.url()).search).toBe('')
})

it('runs every block that does not say that it is not run', () => {
  const left = PAGES.flatMap(({ path, blocks }) =>
    blocks
      .filter(({ language, code }) => LANGUAGES.includes(language) && !taken.has(path + code))
      .filter(({ code }) => !NOT_RUN.test(code) && !ONLY_NPM.test(code))
      .map(({ code }) => `${path}: ${code}`),
  )
  expect(left).toEqual([])
})
