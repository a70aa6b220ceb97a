import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { assert, record, string } from 'superstruct'

/** Texts by message id. */
export type Catalogue = Map<string, string>

function readCatalogue(path: string): Catalogue {
  try {
    const texts: unknown = JSON.parse(readFileSync(path, 'utf8'))
    assert(texts, record(string(), string()))
    return new Map(Object.entries(texts))
  } catch (cause) {
    throw new Error(`${path} is not a JSON object of texts: ${String(cause)}`, { cause })
  }
}

/** One language's catalogues, by area. */
export function readCatalogues(root: string, language: string): Map<string, Catalogue> {
  const folder = join(root, 'locales', language)
  const files = existsSync(folder) ? readdirSync(folder).sort() : []
  return new Map(
    files
      .filter((file) => file.endsWith('.json'))
      .map((file) => [basename(file, '.json'), readCatalogue(join(folder, file))]),
  )
}

/** An area with no messages has no file. */
export function writeCatalogue(
  root: string,
  language: string,
  area: string,
  catalogue: Catalogue,
): void {
  const path = join(root, 'locales', language, `${area}.json`)
  if (catalogue.size === 0) return rmSync(path, { force: true })
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, `${JSON.stringify(Object.fromEntries(catalogue), null, 2)}\n`)
}
