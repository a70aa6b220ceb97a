import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { sendDnsPackets } from '../../src/contract/api/collector-api.ts'
import { createCollector, deleteCollector } from '../../src/contract/api/collector-list.ts'
import { getCollectorKey } from '../../src/contract/api/company-settings.ts'
import { eraseCollector } from '../../src/contract/api/erasure.ts'
import { exportEvents } from '../../src/contract/api/search.ts'
import { officeEvents, outcomeOf, RANGE, UNAVAILABLE } from '../faults/support/load.ts'
import { startStallingProxy } from '../faults/support/stalling-proxy.ts'
import { createAccount, createCaller } from '../support/api.ts'
import { runSonde } from '../support/command.ts'
import { createStorage } from '../support/database.ts'
import { dnsRecord } from '../support/office/records.ts'
import { freePort } from '../support/ports.ts'
import { startBucket } from '../support/seaweedfs.ts'
import { productEnvironment, serveProcess } from '../support/serve-process.ts'
import { exportedEvents, parquetFilesIn } from '../support/stored-events.ts'

/** Enough for a segment of its own. */
const LARGE = 2500
const PATIENTLY = { timeout: 60_000, interval: 200 }

test('two processes share events in a bucket, until their erasure', async () => {
  const bucket = await startBucket()
  const proxy = await startStallingProxy(bucket.port)
  const location = `http://127.0.0.1:${proxy.port}/events/sonde`
  const storage = await createStorage({ migrated: true })
  onTestFinished(storage.remove)
  const env = await productEnvironment({ ...storage.settings, ...bucket.keys, SONDE_DNS_PORT: '0' })

  async function sonde(own: Record<string, string> = {}) {
    const port = String(await freePort())
    const [url, folder] = [`http://127.0.0.1:${port}`, join(env.SONDE_DATA_DIR!, port)]
    const settings = () => ({ ...env, ...own, SONDE_PORT: port, SONDE_DATA_DIR: folder })
    const running = serveProcess(url, settings)
    onTestFinished(() => running.halt('SIGKILL'))
    return { ...running, url, copies: () => parquetFilesIn(folder) }
  }
  const [one, two] = [await sonde(), await sonde({ SONDE_EVENTS_CACHE_MB: '0' })]
  await Promise.all([one.start(), two.start()])

  const account = await createAccount(one.url)
  const files = () => bucket.files(`sonde/${account.company.id}/`)
  const collector = { name: 'Sensor', source: 'dns-packets' }
  const params = {
    collectorUuid: (await account.call(createCollector, { body: { collector } })).id,
  }
  const key = (await account.call(getCollectorKey)).custom_collector_api_key!
  const nextEvents = officeEvents('dns-packets')
  function batch(size: number) {
    const file = JSON.stringify(nextEvents(size).map(dnsRecord))
    const sent = { params, file, headers: { 'idempotency-key': randomUUID() } }
    return async ({ url }) => outcomeOf(await createCaller(url, key).request(sendDnsPackets, sent))
  }
  const at = ({ url }) => {
    const { request } = createCaller(url, account.token)
    const companyId = account.company.id
    return { request: (endpoint, input) => request(endpoint, { ...input, params: { companyId } }) }
  }
  const counts = () =>
    Promise.all([one, two].map((each) => exportedEvents(at(each), params.collectorUuid, RANGE)))

  // With no setting the database holds the files.
  expect(await batch(LARGE)(one)).toBe('200')
  expect(await counts()).toEqual([LARGE, LARGE])
  env.SONDE_EVENTS_URL = location
  expect((await runSonde(['move-events'], env)).stderr).toContain('Another Sonde process')
  await Promise.all([one.halt(), two.halt()])
  await expect(one.start()).rejects.toThrow('The events are kept in the database')
  const mistaken = await runSonde(['move-events'], { ...env, AWS_SECRET_ACCESS_KEY: 'wrong' })
  expect(mistaken.stderr).toContain('SignatureDoesNotMatch')
  expect((await runSonde(['move-events'], env)).stdout).toContain('1 files moved')
  await Promise.all([one.start(), two.start()])

  expect([await batch(LARGE)(two), await batch(10)(two)]).toEqual(['200', '200'])
  expect(await counts()).toEqual([2 * LARGE + 10, 2 * LARGE + 10])
  const pattern = new RegExp(`^sonde/${account.company.id}/[\\da-f-]+\\.parquet$`)
  // A file that was written but not listed takes seconds to go.
  await expect.poll(files).toEqual(Array(2).fill(expect.stringMatching(pattern)))
  expect(one.copies()).toHaveLength(2)
  await expect.poll(two.copies).toEqual([])

  // While the bucket is silent, only what needs it is put off.
  proxy.stall()
  const resent = batch(LARGE)
  const search = () => at(two).request(exportEvents, { query: RANGE })
  expect(await Promise.all([resent(one), search().then(outcomeOf), batch(10)(two)])).toEqual([
    UNAVAILABLE,
    UNAVAILABLE,
    '200',
  ])
  proxy.forget()
  proxy.resume()
  await expect.poll(() => resent(two), PATIENTLY).toBe('200')
  expect(await counts()).toEqual([3 * LARGE + 20, 3 * LARGE + 20])

  const backup = join(env.SONDE_DATA_DIR!, 'backup.gz')
  expect((await runSonde(['backup', backup], env)).status).toBe(0)
  const spare = await createStorage()
  onTestFinished(spare.remove)
  const restored = await runSonde(['restore', backup], {
    ...env,
    SONDE_DATABASE_URL: spare.settings.SONDE_DATABASE_URL,
    SONDE_EVENTS_URL: `http://127.0.0.1:${bucket.port}/events/restored`,
  })
  expect(restored.status).toBe(0)
  expect(await bucket.files('restored/')).toHaveLength(3)

  const lost = await files()
  await Promise.all(lost.slice(1).map(bucket.remove))
  // The process has its copies for as long as the detectors are reading them.
  await expect
    .poll(async () => (await (await search()).text()).slice(0, 200), PATIENTLY)
    .toContain('A file of stored events is missing')

  await account.call(deleteCollector, { params })
  await account.call(eraseCollector, { params, body: { name: collector.name } })
  await expect.poll(files, PATIENTLY).toEqual([])
  await expect.poll(one.copies, PATIENTLY).toEqual([])
}, 400_000)
