import { readFileSync } from 'node:fs'
import { setTimeout as pause } from 'node:timers/promises'
import { sql } from 'kysely'
import { openEmbedded } from '../../server/src/platform/database/embedded/embedded.ts'
import type { Database } from '../../server/src/platform/database/tables.ts'
import { hashSecret } from '../../server/src/platform/secrets/sealing.ts'
import { sendDnsPackets } from '../../src/contract/api/collector-api.ts'
import { createAccount } from '../support/api.ts'
import { dnsRecord } from '../support/office/records.ts'
import { uploadIndicators } from './support/indicator-list.ts'
import { startMeasured, usageOf } from './support/measured-product.ts'
import { officeEvents } from './support/office-traffic.ts'
import { postBatch } from './support/post-batch.ts'
import { judged, printRow, SCALE, whole } from './support/report.ts'

const TARGET_COMPANIES = 1000
const COMPANIES = Math.ceil(TARGET_COMPANIES * SCALE)
const EVENTS = 20
const PERIOD_MS = 5000
const ROUNDS = { warmUp: 2, timed: 4 }

const queries = officeEvents(25, 2).filter(({ source }) => source === 'dns-packets')
const product = await startMeasured()

async function whileHalted<Result>(
  signal: NodeJS.Signals,
  work: (db: Database) => Promise<Result>,
) {
  await product.halt(signal)
  const database = await openEmbedded(product.dataDir, console)
  return work(database.db).finally(() => database.close())
}

/** Each has a collector, and subscribes to the one list. */
async function addCompanies(db: Database) {
  const keys = Array.from({ length: COMPANIES }, () => crypto.randomUUID())
  const { rows } = await sql<{ id: string; name: string }>`
    with added as (
      insert into companies (name, collector_key_hash, time_zone, billing_tier, created_at)
      select unnest(${keys}::text[]), unnest(${keys.map(hashSecret)}::text[]), 'UTC', 4, now()
      returning id, name
    ), subscribed as (
      insert into source_subscriptions (company_id, source_id)
      select added.id, indicator_sources.id from added, indicator_sources
    )
    select id, name from added
  `.execute(db)
  const collectors = await sql<{ collectorId: string; key: string }>`
    insert into collectors (company_id, kind, source, name)
    select id, 'custom', 'dns-packets', name from companies
    where id = any(${rows.map(({ id }) => id)}::int[])
    returning id as "collectorId", name as key
  `.execute(db)
  await sql`analyze`.execute(db)
  return collectors.rows.map((row) => ({ ...row, url: product.url, endpoint: sendDnsPackets }))
}

const bytesWritten = () =>
  Number(/^wchar: (\d+)/m.exec(readFileSync(`/proc/${product.pid()}/io`, 'utf8'))![1])

try {
  await uploadIndicators(await createAccount(product.url), 10_000, [])
  const targets = await whileHalted('SIGTERM', addCompanies)
  await product.start()
  let sent = 0

  /** The companies are spread over the period, and each waits for its last receipt. */
  async function run(rounds: number) {
    const started = performance.now()
    const waits: number[] = []
    await Promise.all(
      targets.map(async (target, index) => {
        for (let round = 0; round < rounds; round++) {
          const due = started + (round + index / COMPANIES) * PERIOD_MS
          await pause(Math.max(0, due - performance.now()))
          const first = (sent++ * EVENTS) % (queries.length - EVENTS)
          const records = queries
            .slice(first, first + EVENTS)
            .map((event, n) => dnsRecord({ ...event, time: Date.now() - (EVENTS - n) * 200 }))
          await postBatch(target, Buffer.from(JSON.stringify(records)))
          waits.push(performance.now() - due)
        }
      }),
    )
    return waits.sort((a, b) => a - b)
  }

  // A company's machines are new only once, so each first names them all.
  const ofEachMachine = [...new Map(queries.map((event) => [event.client, event])).values()]
  for (const target of targets) {
    const records = ofEachMachine.map((event) => dnsRecord({ ...event, time: Date.now() }))
    await postBatch(target, Buffer.from(JSON.stringify(records)))
  }
  await run(ROUNDS.warmUp)
  const before = { cpu: usageOf(product).cpu, bytes: bytesWritten() }
  const waits = await run(ROUNDS.timed)
  const cpuMs = ((usageOf(product).cpu - before.cpu) * 1000) / waits.length
  const bytes = (bytesWritten() - before.bytes) / waits.length

  // No clean stop: what was acknowledged must be there without one.
  const { rows } = await whileHalted('SIGKILL', (db) =>
    sql<{ events: number }>`
      select sum(rows) as events
      from (select rows from segments union all select rows from waiting_batches) as parts
    `.execute(db),
  )
  if (rows[0]!.events !== sent * EVENTS + COMPANIES * ofEachMachine.length)
    throw new Error(`Found ${rows[0]!.events} events`)

  const toACore = PERIOD_MS / cpuMs
  console.log(`${whole(COMPANIES)} companies, each with ${EVENTS} events every ${PERIOD_MS} ms`)
  printRow('CPU a batch, ms', cpuMs.toFixed(1))
  printRow('Written a batch, KB', whole(bytes / 1000))
  printRow('Until the receipt, ms at p95', whole(waits[Math.floor(waits.length * 0.95)]!))
  printRow(
    `Companies to a core (target ${whole(TARGET_COMPANIES)})`,
    judged(whole(toACore), toACore >= TARGET_COMPANIES),
  )
} finally {
  await product.stop()
}
