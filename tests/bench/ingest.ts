import { sql } from 'kysely'
import { startPostgres } from '../../scripts/test/postgres.ts'
import { arrayLiteral } from '../../server/src/platform/database/array-literal.ts'
import { openEmbedded } from '../../server/src/platform/database/embedded/embedded.ts'
import { openPostgres } from '../../server/src/platform/database/postgres/postgres.ts'
import type { Database } from '../../server/src/platform/database/tables.ts'
import { createAccount } from '../support/api.ts'
import { DAY } from '../support/office/machine.ts'
import { freePort } from '../support/ports.ts'
import { uploadIndicators, visitedSites } from './support/indicator-list.ts'
import { startMeasured, untilIdle, usageOf } from './support/measured-product.ts'
import {
  addCollectors,
  BATCH_SIZE,
  inBatches,
  MONDAY,
  officeEvents,
} from './support/office-traffic.ts'
import { judged, printRow, SCALE, whole } from './support/report.ts'

const TARGET = { rate: 50_000, smallRatio: 0.5 }
const SMALL_BATCH = 200
const INDICATORS = 10_000
const machines = Math.ceil(500 * SCALE)

const events = officeEvents(machines, 5)
// Monday warms the compilers.
const warmUp = events.filter(({ time }) => time < MONDAY + DAY)
const [timed, inSmall] = [
  events.slice(warmUp.length).filter(({ time }) => time < MONDAY + 4 * DAY),
  events.filter(({ time }) => time >= MONDAY + 4 * DAY),
]

/** The peer: a row for each event, in batches of the same size, into a table with one index. */
async function plainInsert(db: Database) {
  await sql`
    create table plain (at bigint, client inet, destination text collate "C", answers text);
    create index on plain (at)
  `.execute(db)
  const statements = inBatches(timed).map(
    (batch) => sql`
      insert into plain select
        unnest(${arrayLiteral(batch, (event) => event.time)}::bigint[]),
        unnest(${arrayLiteral(batch, (event) => event.client)}::inet[]),
        unnest(${arrayLiteral(batch, (event) => event.destination)}::text[]),
        unnest(${arrayLiteral(batch, (event) => event.answers?.join(' '))}::text[])
    `,
  )
  const started = performance.now()
  for (const statement of statements) await statement.execute(db)
  return timed.length / ((performance.now() - started) / 1000)
}

async function readStored(db: Database) {
  const { rows } = await sql<Record<'events' | 'contacts', number>>`
    select sum(rows) as events, (select count(*) from contacts) as contacts
    from (select rows from segments union all select rows from waiting_batches) as parts
  `.execute(db)
  const stored = rows[0]!
  if (stored.events !== events.length || stored.contacts === 0) {
    throw new Error(`Sent ${events.length} events, but found ${JSON.stringify(stored)}`)
  }
  return stored
}

async function measure(url?: string) {
  const product = await startMeasured(
    url ? { SONDE_DATABASE_URL: url, SONDE_SECRET: crypto.randomUUID() } : {},
  )
  try {
    const account = await createAccount(product.url)
    await uploadIndicators(account, INDICATORS, visitedSites(events))
    const send = await addCollectors(account)
    await send(warmUp.slice(0, warmUp.length / 2))
    await send(warmUp.slice(warmUp.length / 2), SMALL_BATCH)
    await untilIdle(product)
    const before = usageOf(product).cpu
    const rate = timed.length / (await send(timed))
    const cpu = usageOf(product).cpu - before
    // Or the detectors' work on the large batches would be charged to the small ones.
    await untilIdle(product)
    const small = inSmall.length / (await send(inSmall, SMALL_BATCH))
    // No clean stop: what was acknowledged must be there without one.
    await product.halt('SIGKILL')

    const database = await (url
      ? openPostgres(url, console)
      : openEmbedded(product.dataDir, console))
    try {
      return {
        rate,
        small,
        cpu,
        ...(await readStored(database.db)),
        peer: await plainInsert(database.db),
      }
    } finally {
      await database.close()
    }
  } finally {
    await product.stop()
  }
}

const embedded = await measure()
const postgres = startPostgres(await freePort())
const served = await measure(postgres.url).finally(() => postgres.stop())

const row = (name: string, cell: (figures: typeof embedded) => string) =>
  printRow(name, cell(embedded), cell(served))
console.log(`${whole(timed.length)} events of ${machines} machines, ${whole(BATCH_SIZE)} a batch`)
printRow('', 'Embedded', 'PostgreSQL')
row(`Events a second (target ${whole(TARGET.rate)})`, ({ rate }) =>
  judged(whole(rate), rate >= TARGET.rate),
)
row('Ratio to embedded (target 1)', ({ rate }) =>
  judged((rate / embedded.rate).toFixed(2), rate >= embedded.rate),
)
row('Plain bulk insert, rows a second', ({ peer }) => whole(peer))
row('Ratio to the plain insert', ({ rate, peer }) => (rate / peer).toFixed(2))
row("The server process's CPU, µs an event", ({ cpu }) => ((cpu / timed.length) * 1e6).toFixed(1))
row(`In batches of ${SMALL_BATCH}, events a second`, ({ small }) => whole(small))
row(`Ratio to large batches (target ${TARGET.smallRatio})`, ({ small, rate }) =>
  judged((small / rate).toFixed(2), small / rate >= TARGET.smallRatio),
)
row('Contacts', ({ contacts }) => whole(contacts))
