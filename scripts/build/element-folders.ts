import { existsSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'

export const ROOT = resolve(import.meta.dirname, '../..')
export const ELEMENTS = join(ROOT, 'src/elements')

/** Each is named for its tag, without the `sonde-`. */
export function elementFolders(): string[] {
  return readdirSync(ELEMENTS).filter((name) => existsSync(join(ELEMENTS, name, 'definition.ts')))
}
