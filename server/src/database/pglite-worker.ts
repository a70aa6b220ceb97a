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
import { valueTypes } from './value-types.ts'

export type WorkerRequest = { sql: string; parameters: unknown[] } | 'close'

export interface WorkerResult {
  command: string
  rowCount: number
  rows: Record<string, unknown>[]
}

export type WorkerReply = { result: WorkerResult } | { error: { message: string } }

interface NodeFileSystem {
  NODEFS: { stream_ops: { fsync(stream: { nfd?: number }): number } }
}

function enableFsync({ NODEFS }: NodeFileSystem): void {
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    if (nfd !== undefined) fsyncSync(nfd)
    return 0
  }
}

/** PGlite's file system ignores fsync. It is mended before start-up, so recovery syncs too. */
const durability: Extension = {
  name: 'durability',
  setup: async (_database, options) => ({
    emscriptenOpts: { ...options, preRun: [...(options.preRun ?? []), enableFsync] },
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
    const { command, rowCount, rows = [] } = await client.query(sql, parameters)
    return { result: { command, rowCount: rowCount ?? 0, rows } }
  } catch (error) {
    // Cloning an Error would drop `code` and `constraint`.
    return { error: { ...(error as Error), message: (error as Error).message } }
  }
}

async function handle(request: WorkerRequest): Promise<void> {
  if (request === 'close') {
    await database.close()
    process.exit(0)
  }
  parentPort?.postMessage(await answer(request.sql, request.parameters))
}

let queue = Promise.resolve()
parentPort?.on('message', (request: WorkerRequest) => {
  queue = queue.then(() => handle(request))
})
parentPort?.postMessage('ready')
