import { once } from 'node:events'
import type { Writable } from 'node:stream'
import { setImmediate } from 'node:timers/promises'
import { sql } from 'kysely'
import type { EventOrder } from '../../../../src/contract/api/search.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { cutByWeight } from '../../platform/database/steps.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import { eventOfRow, type EventRow } from '../../traffic/events/schema.ts'
import { readHolders, withMachines } from '../../traffic/machines/events.ts'
import { CSV_HEADER, csvRows } from './csv.ts'
import { describeEvent } from './describe-events.ts'
import { readNames } from './names.ts'
import { stepsOf, withMatches, type Search } from './search.ts'

/** A spreadsheet holds little more. */
const MOST_ROWS = 1_000_000
/** Other calls are answered between two writes. */
const ROWS_PER_WRITE = 250
const LONGEST_STALL_MS = 60_000

/** Once the file has begun, it is too late to refuse. */
export async function checkExportSize(search: Search, max = MOST_ROWS): Promise<void> {
  const [found] = await search.queue.run(() =>
    withMatches(search, search.question, (connection, matches) =>
      connection.query(sql<{ count: number }>`
        select count(*) as count from (select 1 from ${matches} limit ${sql.lit(max + 1)})
      `),
    ),
  )
  if ((found?.count ?? 0) <= max) return
  const reason = msg(
    'An export holds at most {max} events. Shorten the period, or narrow the search',
    { max },
  )
  throw new Refusal(422, 'invalid', reason)
}

async function write(out: Writable, text: string, signal: AbortSignal): Promise<void> {
  if (!out.write(text)) {
    const stalled = setTimeout(
      () => out.destroy(new Error('Nobody read the export')),
      LONGEST_STALL_MS,
    )
    await once(out, 'drain', { signal }).finally(() => clearTimeout(stalled))
  }
  await setImmediate()
}

/** Writes the matching events as fast as they are read from `out`, and holds up no other query meanwhile. */
export async function writeExport(search: Search, order: EventOrder, out: Writable): Promise<void> {
  const { db, question, queue } = search
  const backwards = order === 'newest'
  const names = await readNames(db)
  await write(out, CSV_HEADER, queue.signal)
  for await (const span of stepsOf(search, question, { backwards, length: 7 * DAY })) {
    const holders = await readHolders(db, span)
    await withMatches(search, span, async (connection, matches) => {
      const chunks = connection.stream(sql<EventRow & { machine_id: string | null }>`
        select * from ${await withMachines(connection, holders, matches)}
        order by time ${backwards ? sql`desc` : sql`asc`}
      `)
      for (;;) {
        const chunk = await queue.run(() => chunks.next())
        if (chunk.done) return
        for (const rows of cutByWeight(chunk.value, ROWS_PER_WRITE, () => 1)) {
          const events = rows.map((row) => describeEvent(eventOfRow(row), row.machine_id, names))
          await write(out, csvRows(events), queue.signal)
        }
      }
    })
  }
}
