import { randomUUID } from 'node:crypto'
import { mkdir, rm } from 'node:fs/promises'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import type * as DuckDb from '@duckdb/node-api'
import type { RawBuilder } from 'kysely'
import { DiskFull, Outage } from '../database/outage.ts'
import { createSlots } from './slots.ts'
import { statementOf, valueConverter } from './statement.ts'

/**
 * A statement holds one of Node's four pool threads. Writes have a DuckDB of their own, so that they
 * never wait for a read or its memory. A batch is so small that a second thread doubles its cost.
 */
const LANES = {
  read: { slots: 2, memory: '320MB', threads: Math.min(availableParallelism(), 4) },
  write: { slots: 1, memory: '128MB', threads: 1 },
}

export type Lane = keyof typeof LANES
type Opened = [typeof DuckDb, DuckDb.DuckDBInstance]

/** One connection, whose temporary tables and files last until its work ends. */
export interface Connection {
  query<Row>(query: RawBuilder<Row>): Promise<Row[]>
  /** Gives about 2,000 rows at a time. No other statement may run until the last is taken. */
  stream<Row>(query: RawBuilder<Row>): AsyncGenerator<Row[]>
  /** A path in a new folder of its own. */
  scratchFile(name: string): Promise<string>
  onEnd(release: () => Promise<void>): void
}

export interface Engine {
  connect<Result>(
    lane: Lane,
    work: (connection: Connection) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result>
  /** Waits for the work under way. */
  close(): Promise<void>
}

const DISK_FULL = /(IO Error.*(No space left|Disk quota|not enough space)|max_temp_directory_size)/
/** Other queries hold the memory, or another process has just erased a file. */
const PASSING = /Out of Memory Error|IO Error: (No files found|Cannot open file)/

function explained(error: unknown, signal?: AbortSignal): unknown {
  if (signal?.aborted) return signal.reason
  if (!(error instanceof Error)) return error
  // The rest quotes the statement.
  const [reason = ''] = error.message.split('\n')
  if (DISK_FULL.test(reason)) return new DiskFull(reason)
  return PASSING.test(reason) ? new Outage(reason) : error
}

/** DuckDB in this process, loaded on first use. What outgrows its memory goes to `scratch`. */
export function createEngine(scratch: string): Engine {
  const slots = { read: createSlots(LANES.read.slots), write: createSlots(LANES.write.slots) }
  const running = new Set<Promise<unknown>>()
  const opening: Partial<Record<Lane, Promise<Opened>>> = {}
  let isClosed = false

  async function open(lane: Lane): Promise<Opened> {
    const duckdb = await import('@duckdb/node-api')
    const instance = await duckdb.DuckDBInstance.create(':memory:', {
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      allow_community_extensions: 'false',
      // The system caches files already, and forgets them when they are erased.
      enable_external_file_cache: 'false',
      memory_limit: LANES[lane].memory,
      threads: String(LANES[lane].threads),
      temp_directory: join(scratch, `spill-${lane}`),
    })
    return [duckdb, instance]
  }

  async function connect<Result>(
    lane: Lane,
    work: (connection: Connection) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    if (isClosed) throw new Error('DuckDB has been closed')
    await mkdir(scratch, { recursive: true, mode: 0o700 })
    const [duckdb, instance] = await (opening[lane] ??= open(lane).catch((error: unknown) => {
      delete opening[lane]
      throw error
    }))
    const convert = valueConverter(duckdb)
    const connection = await instance.connect()
    const folder = join(scratch, randomUUID())
    let hasFolder = false
    const releases: (() => Promise<void>)[] = []
    const interrupt = (): void => connection.interrupt()
    signal?.addEventListener('abort', interrupt)

    const inSlot = <Value>(step: () => Promise<Value>): Promise<Value> =>
      slots[lane](() => (signal?.throwIfAborted(), step())).catch((error: unknown) => {
        throw explained(error, signal)
      })

    try {
      return await work({
        async query<Row>(query: RawBuilder<Row>) {
          const read = await inSlot(() => connection.runAndReadAll(...statementOf(duckdb, query)))
          return read.convertRowObjects(convert) as Row[]
        },
        async *stream<Row>(query: RawBuilder<Row>) {
          const result = await inSlot(() => connection.stream(...statementOf(duckdb, query)))
          const chunks = result.yieldConvertedRowObjects(convert)
          for (;;) {
            const next = await inSlot(() => chunks.next())
            if (next.done) break
            yield next.value as Row[]
          }
          // An interrupted result ends as if it were whole.
          signal?.throwIfAborted()
        },
        async scratchFile(name) {
          if (!hasFolder) await mkdir(folder, { recursive: true })
          hasFolder = true
          return join(folder, name)
        },
        onEnd: (release) => void releases.push(release),
      })
    } finally {
      signal?.removeEventListener('abort', interrupt)
      connection.closeSync()
      await Promise.all(releases.map((release) => release()))
      if (hasFolder) await rm(folder, { recursive: true, force: true })
    }
  }

  return {
    connect(lane, work, signal) {
      const result = connect(lane, work, signal)
      running.add(result)
      return result.finally(() => running.delete(result))
    },
    async close() {
      isClosed = true
      await Promise.allSettled(running)
      for (const [, instance] of await Promise.all(Object.values(opening))) instance.closeSync()
      await rm(scratch, { recursive: true, force: true })
    },
  }
}
