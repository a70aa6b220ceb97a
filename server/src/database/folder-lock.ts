import { closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { tryLock } from 'fs-native-extensions'
import { StartupError } from '../startup-error.ts'

/** The kernel holds the lock, so a crash releases it. Returns what releases it otherwise. */
export function lockFolder(folder: string): () => void {
  const descriptor = openSync(join(folder, 'lock'), 'a')
  if (tryLock(descriptor)) return () => closeSync(descriptor)
  closeSync(descriptor)
  throw new StartupError(
    `Another Sonde process is using ${folder}. Stop it, or set SONDE_DATA_DIR to another folder.`,
  )
}
