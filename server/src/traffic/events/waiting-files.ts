import { randomUUID } from 'node:crypto'
import { appendFile } from 'node:fs/promises'
import { sql } from 'kysely'
import type { Connection } from '../../platform/duckdb/engine.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'

/** The most of the waiting batches that a query holds in memory. */
export const PAGE_BYTES = 4 * 2 ** 20

export interface WaitingBatch {
  id: number
  collector_id: string
  bytes: number
  /** Null until it is loaded. */
  events: string | null
}

function* pagesOf(batches: WaitingBatch[]): Generator<WaitingBatch[]> {
  let page: WaitingBatch[] = []
  let bytes = 0
  for (const batch of batches) {
    page.push(batch)
    bytes += batch.bytes
    if (bytes < PAGE_BYTES) continue
    yield page
    page = []
    bytes = 0
  }
  if (page.length > 0) yield page
}

async function loadEvents(db: CompanyDb, page: WaitingBatch[]): Promise<Map<number, string>> {
  const ids = page.filter(({ events }) => events === null).map(({ id }) => id)
  if (ids.length === 0) return new Map()
  const { rows } = await sql<{ id: number; events: string }>`
    select id, events from ${db.table('waiting_batches')} where id = any(${ids}::bigint[])
  `.execute(db)
  return new Map(rows.map(({ id, events }) => [id, events]))
}

/**
 * Writes each collector's batches to a file with one JSON array, a page at a time. Gives the files,
 * or undefined if a batch has been compacted or removed meanwhile.
 */
export async function writeWaitingFiles(
  db: CompanyDb,
  connection: Connection,
  batches: WaitingBatch[],
): Promise<string[] | undefined> {
  const files = new Map<string, string>()
  for (const page of pagesOf(batches)) {
    const loaded = await loadEvents(db, page)
    const items = new Map<string, string[]>()
    for (const { id, collector_id, events } of page) {
      const array = events ?? loaded.get(id)
      if (array === undefined) return undefined
      if (!items.has(collector_id)) items.set(collector_id, [])
      items.get(collector_id)?.push(array.slice(1, -1))
    }
    for (const [collectorId, texts] of items) {
      const begun = files.get(collectorId)
      const file = begun ?? (await connection.scratchFile(`${randomUUID()}-${collectorId}.json`))
      files.set(collectorId, file)
      await appendFile(file, `${begun ? ',' : '['}${texts.join()}`)
    }
  }
  for (const file of files.values()) await appendFile(file, ']')
  return [...files.values()]
}
