import { randomUUID } from 'node:crypto'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { startPostgres } from '../../../scripts/test/postgres.ts'
import { createStorage, embeddedTemplate, POSTGRES_URL } from '../../support/database.ts'
import { freePort } from '../../support/ports.ts'
import { startProduct } from '../../support/product.ts'

// Call each within a test. What it starts is stopped when the test ends.

type Settings = Record<string, string>

async function startForTest(settings: Settings) {
  const product = await startProduct(settings)
  onTestFinished(async () => {
    await product.halt('SIGKILL')
    await product.stop()
  })
  return product
}

/** The product on the embedded database, whose data folder may be given. */
export async function startOnEmbedded(settings: Settings = {}) {
  const storage = await createStorage({ embedded: true, empty: true })
  onTestFinished(storage.remove)
  const all: Settings = { ...storage.settings, SONDE_DATABASE_URL: '', ...settings }
  cpSync(await embeddedTemplate(), join(all.SONDE_DATA_DIR!, 'database'), { recursive: true })
  return startForTest(all)
}

/** The product on a PostgreSQL of its own, which the test may halt. Its files go under `parent`. */
export async function startOnOwnPostgres(settings: Settings = {}, smallDisk?: string) {
  const postgres = startPostgres(await freePort(), smallDisk)
  onTestFinished(postgres.stop)
  const own = { SONDE_DATABASE_URL: postgres.url, SONDE_SECRET: randomUUID() }
  return { postgres, product: await startForTest({ ...own, ...settings }) }
}

/** The product on a PostgreSQL that the test leaves alone. */
export async function startOnPostgres(settings: Settings = {}) {
  return POSTGRES_URL ? startForTest(settings) : (await startOnOwnPostgres(settings)).product
}

export const DATABASES = [
  { database: 'the embedded database', start: startOnEmbedded },
  { database: 'PostgreSQL', start: startOnPostgres },
]
