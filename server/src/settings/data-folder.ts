import { accessSync, constants, mkdirSync } from 'node:fs'
import { errorCode, StartupError } from '../startup-error.ts'

export function prepareDataFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    accessSync(folder, constants.W_OK | constants.X_OK)
  } catch (error) {
    throw new StartupError(
      `Cannot write to ${folder} (${errorCode(error)}). ` +
        'Fix its permissions, or set SONDE_DATA_DIR to a writable folder.',
    )
  }
}
