import { setTimeout } from 'node:timers/promises'
import { sql } from 'kysely'
import { openDatabase } from '../../server/src/platform/database/open.ts'
import { createLog } from '../../server/src/platform/logging/log.ts'
import type { Services } from '../../server/src/platform/services/services.ts'
import { readSettings } from '../../server/src/platform/settings/settings.ts'
import { eventEngine } from '../../server/src/traffic/events/engine.ts'
import { compactBatches, mergeSegments } from '../../server/src/traffic/events/upkeep/compact.ts'
import { createUpload, getUpload, sendUpload } from '../../src/contract/api/uploads.ts'
import { createAccount } from '../support/api.ts'
import { startProduct } from '../support/product.ts'
import { longTailLog, MACHINES } from './support/long-tail-dns.ts'
import { judged, printRow, SCALE, whole } from './support/report.ts'

const TARGET_BYTES = 20
const EVENTS = 500_000 * SCALE

/** What holds events only until they are in a segment, or as one. */
const UNCOUNTED = ['waiting_batches', 'segment_files']

/** The log's names are random letters, so the detectors report many machines. The target is without that. */
const DETECTED = /^(leads|contact|finding|incident|notifications)/

const product = await startProduct()

/** The stopped product's database, and its event store. */
async function withStore<Result>(work: (services: Services) => Promise<Result>) {
  await product.halt()
  const [settings, log] = [readSettings(product.env), createLog({})]
  const database = await openDatabase(settings, log)
  const made = new Map()
  const use = (service) => made.get(service) ?? made.set(service, service(services)).get(service)
  const services = { ...database, settings, log, clock: { now: () => new Date() }, use } as Services
  try {
    return await work(services)
  } finally {
    await use(eventEngine).close()
    await database.close()
  }
}

async function sizes({ db }: Services) {
  const { rows } = await sql<{ name: string; bytes: number }>`
    select relname::text as name, pg_total_relation_size(oid) as bytes from pg_class
    where relkind = 'r' and relnamespace = 'public'::regnamespace and relname <> all(${UNCOUNTED})
    union all select 'Parquet files', coalesce(sum(bytes), 0) from segments
  `.execute(db)
  return new Map(rows.map(({ name, bytes }) => [name, Number(bytes)]))
}

try {
  const before = await withStore(sizes)
  await product.start()
  const { call } = await createAccount(product.url)
  const names = new Set<string>()
  const file = [...longTailLog(EVENTS, names)].join('')
  let upload = await call(createUpload, {
    body: { upload: { name: 'dns.log', size: file.length, kind: 'log' } },
  })
  const params = { uuid: upload.id }
  // fetch waits five minutes for a reply, and the reading may take longer.
  await call(sendUpload, { params, file }).catch((error) => {
    if (error.cause?.code !== 'UND_ERR_HEADERS_TIMEOUT') throw error
  })
  while ((upload = await call(getUpload, { params })).status === 'reading') await setTimeout(1000)
  if (upload.result?.events !== EVENTS) throw new Error(`Misread: ${JSON.stringify(upload)}`)

  const after = await withStore(async (services) => {
    await compactBatches(services, { all: true })
    await mergeSegments(services, { all: true })
    await sql`vacuum full`.execute(services.db)
    return sizes(services)
  })
  console.log(`${whole(EVENTS)} events, ${whole(MACHINES)} machines, ${whole(names.size)} names`)
  let [total, detected] = [0, 0]
  for (const [name, bytes] of after) {
    const each = Math.max(0, bytes - before.get(name)!) / EVENTS
    if (DETECTED.test(name)) detected += each
    else total += each
    if (each >= 0.3) printRow(name, each.toFixed(1))
  }
  const figure = judged(total.toFixed(1), total <= TARGET_BYTES)
  printRow(`Bytes a DNS event (target: ${TARGET_BYTES})`, figure)
  printRow("With the detectors' findings and leads", (total + detected).toFixed(1))
} finally {
  await product.stop()
}
