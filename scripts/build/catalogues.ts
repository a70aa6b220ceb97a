import { createHash } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { LANGUAGES } from '../../src/core/i18n/languages.ts'
import { compile, readCatalogues } from '../messages/files.ts'

/** What a browser fetches for one language. The server's own messages stay on the server. */
function compiledCatalogue(root: string, language: string): string {
  const entries = [...readCatalogues(root, language)]
    .filter(([area]) => !/^server(-|$)/.test(area))
    .flatMap(([, catalogue]) => [...catalogue])
    .filter(([, text]) => text)
    .map(([id, text]) => [id, compile(text)])
  return JSON.stringify(Object.fromEntries(entries))
}

/** Writes `<outDir>/<language>/translation.json` for each language. */
export function buildCatalogues(outDir: string, root: string = '.'): void {
  for (const language of LANGUAGES) {
    mkdirSync(join(outDir, language), { recursive: true })
    writeFileSync(join(outDir, language, 'translation.json'), compiledCatalogue(root, language))
  }
}

/** Changes whenever a served catalogue does. Bundles get it as `__CATALOGUE_HASH__`. */
export function catalogueHash(root: string = '.'): string {
  const hash = createHash('sha256')
  for (const language of LANGUAGES) hash.update(compiledCatalogue(root, language))
  return hash.digest('hex').slice(0, 12)
}
