import {
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { parentPort, workerData } from 'node:worker_threads'
import { PGlite, type Extension } from '@electric-sql/pglite'
import { createPgConfig } from '@electric-sql/pglite/node-postgres'
import pg from 'pg'
import { queryConfig } from '../query-config.ts'
import { valueTypes } from '../value-types.ts'

export type WorkerRequest = { sql: string; parameters: unknown[] } | 'close'

export interface WorkerResult {
  command: string
  rowCount: number
  rows: Record<string, unknown>[]
}

export type WorkerReply =
  | { result: WorkerResult }
  | { error: { message: string } }
  /** The thread's last message. */
  | { breakdown: string }

interface NodeFileSystem {
  NODEFS: {
    stream_ops: {
      fsync(stream: { nfd?: number }): number
      write: (stream: { path: string }, ...what: unknown[]) => number
    }
  }
}

/** PGlite has no checkpointer, and a start after a crash replays the log since the last one. */
const LOG_BYTES_BETWEEN_CHECKPOINTS = 16 * 1024 * 1024
/** After a checkpoint each page that changes is logged whole, which alone could bring on the next. */
const MS_BETWEEN_CHECKPOINTS = 4_000
const LOG_SEGMENT = /\/pg_wal\/[\dA-F]{24}$/

let logBytes = 0
let checkpointAt = -Infinity

/**
 * Ends the thread where PostgreSQL would end its process. PGlite would swallow the exception and
 * go on with locks held and buffers half written. The next opening replays the log.
 */
function breakDown(cause: string): never {
  parentPort?.postMessage({ breakdown: cause } satisfies WorkerReply)
  process.exit(1)
}

function enableFsync({ NODEFS }: NodeFileSystem): void {
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    try {
      if (nfd !== undefined) fsyncSync(nfd)
    } catch (error) {
      breakDown((error as Error).message)
    }
    return 0
  }
}

/** Asking the database would cost a query each time, and a snapshot inside a transaction. */
function countLogBytes({ NODEFS }: NodeFileSystem): void {
  const { write } = NODEFS.stream_ops
  NODEFS.stream_ops.write = (stream, ...what) => {
    const written = write(stream, ...what)
    if (LOG_SEGMENT.test(stream.path)) logBytes += written
    return written
  }
}

/** PGlite's file system ignores fsync. It is patched before start-up, so recovery syncs too. */
const durability: Extension = {
  name: 'durability',
  setup: async (_database, options) => ({
    emscriptenOpts: {
      ...options,
      preRun: [...(options.preRun ?? []), enableFsync, countLogBytes],
      onAbort: () => breakDown('it could not write its log, or ran out of memory'),
    },
  }),
}

function syncPath(path: string): void {
  // Windows can sync neither a folder nor a file opened for reading.
  if (process.platform === 'win32') return
  const descriptor = openSync(path, 'r')
  fsyncSync(descriptor)
  closeSync(descriptor)
}

async function open(folder: string): Promise<PGlite> {
  // A first start that was cut short leaves half a database, with no data in it yet.
  const unfinished = `${folder}.unfinished`
  const isNew = existsSync(unfinished) || !existsSync(folder)
  if (isNew) {
    writeFileSync(unfinished, '')
    rmSync(folder, { recursive: true, force: true })
  }
  const database = await PGlite.create(folder, {
    extensions: { durability },
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
      // All of it is resident from the start, and the system's own cache lies behind it.
      ...['-c', 'shared_buffers=64MB'],
      ...['-c', 'wal_sync_method=fsync', '-c', 'timezone=UTC'],
    ],
  })
  if (isNew) {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    for (const file of [...files, '.']) syncPath(join(folder, file))
    rmSync(unfinished)
    syncPath(dirname(folder))
  }
  return database
}

const database = await open(workerData as string)
const client = new pg.Client({ ...createPgConfig(database), ssl: false, types: valueTypes() })
await client.connect()

async function answer(sql: string, parameters: unknown[]): Promise<WorkerReply> {
  try {
    const { command, rowCount, rows = [] } = await client.query(queryConfig(sql, parameters))
    // It is undefined for several statements, and null where PGlite swallowed an exception.
    if (command === null) breakDown('a query was cut short')
    return { result: { command, rowCount: rowCount ?? 0, rows } }
  } catch (error) {
    const { severity = '', message } = error as pg.DatabaseError
    if (['FATAL', 'PANIC'].includes(severity)) breakDown(message)
    // Cloning an Error would drop `code` and `constraint`.
    return { error: { ...(error as Error), message } }
  }
}

async function checkpointIfDue(): Promise<void> {
  if (logBytes < LOG_BYTES_BETWEEN_CHECKPOINTS) return
  if (performance.now() - checkpointAt < MS_BETWEEN_CHECKPOINTS) return
  // Its failure would undo an open transaction, whose commit would then seem to succeed.
  await client.query('checkpoint').catch((error: Error) => breakDown(error.message))
  logBytes = 0
  checkpointAt = performance.now()
}

async function handle(request: WorkerRequest): Promise<void> {
  if (request === 'close') {
    await database.close()
    process.exit(0)
  }
  const reply = await answer(request.sql, request.parameters)
  parentPort?.postMessage(reply)
  // After an error, a transaction takes no statement but its end.
  if ('result' in reply) await checkpointIfDue()
}

let queue = Promise.resolve()
parentPort?.on('message', (request: WorkerRequest) => {
  queue = queue.then(() => handle(request))
})
