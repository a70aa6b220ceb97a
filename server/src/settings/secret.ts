import { hkdfSync, randomBytes } from 'node:crypto'
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Services } from '../services.ts'
import { StartupError } from '../startup-error.ts'
import { MIN_SECRET_LENGTH, serverSettings } from './settings.ts'

function storedSecret(dataDir: string): string {
  const file = join(dataDir, 'secret')
  if (!existsSync(file)) {
    writeFileSync(`${file}.new`, randomBytes(32).toString('hex'), { mode: 0o600, flush: true })
    renameSync(`${file}.new`, file)
  }
  const secret = readFileSync(file, 'utf8').trim()
  if (secret.length >= MIN_SECRET_LENGTH) return secret
  throw new StartupError(`${file} is damaged. Restore it, or delete it to sign everyone out.`)
}

/** A service that gives each purpose its own 256-bit key, derived from the server's secret. */
export function keys({ settings }: Services): (purpose: string) => Uint8Array {
  const secret = settings.read(serverSettings).secret || storedSecret(settings.dataDir)
  return (purpose) => new Uint8Array(hkdfSync('sha256', secret, 'sonde', purpose, 32))
}
