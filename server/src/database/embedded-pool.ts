import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import type { PostgresPool, PostgresPoolClient } from 'kysely'
import type { WorkerReply, WorkerRequest, WorkerResult } from './pglite-worker.ts'

const CONNECTION_TIMEOUT_MS = 60_000

function startWorker(folder: string): Worker {
  const fromSource = import.meta.url.endsWith('.ts')
  const file = new URL(`pglite-worker.${fromSource ? 'ts' : 'js'}`, import.meta.url)
  if (!fromSource) return new Worker(file, { workerData: folder })
  // Tests and the development server run unbuilt, and a worker does not inherit their loader.
  const href = JSON.stringify(file.href)
  const loader = `import('tsx/esm/api').then((tsx) => (tsx.register(), import(${href})))`
  return new Worker(loader, { eval: true, workerData: folder, execArgv: [] })
}

/** Buffers cross between threads as plain byte arrays. */
function reviveBuffers(result: WorkerResult): WorkerResult {
  for (const row of result.rows) {
    for (const column in row) {
      const value = row[column]
      if (value instanceof Uint8Array) row[column] = Buffer.from(value)
    }
  }
  return result
}

/** Hands the one connection to callers in order of arrival. */
function createTurns(): { take(): Promise<void>; release(): void } {
  const waiting = new Set<() => void>()
  let taken = false
  return {
    async take() {
      if (!taken) return void (taken = true)
      await new Promise<void>((resolve, reject) => {
        const timer = setTimeout(() => {
          waiting.delete(wake)
          reject(new Error('The embedded database stayed busy for a minute'))
        }, CONNECTION_TIMEOUT_MS)
        function wake(): void {
          clearTimeout(timer)
          resolve()
        }
        waiting.add(wake)
      })
    },
    release() {
      const [next] = waiting
      if (!next) return void (taken = false)
      waiting.delete(next)
      next()
    },
  }
}

/** PGlite blocks its thread, so it runs in a worker, behind a pool of one connection. */
export async function openEmbeddedPool(folder: string): Promise<PostgresPool> {
  const worker = startWorker(folder)
  await once(worker, 'message')

  const turns = createTurns()
  const pending: ((reply: WorkerReply) => void)[] = []
  let failure: Error | undefined
  worker.on('message', (reply: WorkerReply) => pending.shift()?.(reply))
  worker.on('error', (error: Error) => (failure = error))
  const exited = new Promise<void>((resolve) => {
    worker.on('exit', () => {
      failure ??= new Error('The embedded database has stopped')
      for (const settle of pending.splice(0)) settle({ error: failure })
      resolve()
    })
  })

  async function query(sql: string, parameters: unknown[]): Promise<WorkerResult> {
    if (failure) throw failure
    const reply = await new Promise<WorkerReply>((resolve) => {
      worker.postMessage({ sql, parameters } satisfies WorkerRequest)
      pending.push(resolve)
    })
    if ('error' in reply) throw Object.assign(new Error(reply.error.message), reply.error)
    return reviveBuffers(reply.result)
  }

  // Cursors, the other form of `query`, are not offered on either database.
  const client = { query, release: turns.release } as unknown as PostgresPoolClient
  return {
    async connect() {
      await turns.take()
      return client
    },
    async end() {
      await turns.take()
      worker.postMessage('close' satisfies WorkerRequest)
      await exited
      turns.release()
    },
  }
}
