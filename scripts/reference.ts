import { readFileSync, writeFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { format, resolveConfig } from 'prettier'
import { readTags } from './manifest/manifest.ts'
import { referencePage } from './manifest/reference-page.ts'
import { Source } from './manifest/source.ts'
import { libraryApi } from './public-api/library.ts'
import { serverApi } from './public-api/server.ts'
import { compare, complaints, snapshotOf } from './public-api/snapshot.ts'

const PAGE = 'docs/elements.md'
const SNAPSHOT = 'public-api.txt'

const { values } = parseArgs({
  options: { check: { type: 'boolean' }, 'allow-removals': { type: 'boolean' } },
})

const source = new Source()
const tags = await readTags(source)
const page = await format(referencePage(tags), { ...(await resolveConfig(PAGE)), filepath: PAGE })
const api = [...libraryApi(source, tags), ...(await serverApi())]
const difference = compare(readFileSync(SNAPSHOT, 'utf8'), api)

function check(): string[] {
  const isStale = readFileSync(PAGE, 'utf8') !== page
  const stale = isStale ? [`${PAGE} is out of date. Run "npm run reference".`] : []
  return [...complaints(difference), ...stale]
}

function record(): string[] {
  if (difference.removed.length > 0 && !values['allow-removals']) {
    return complaints({ ...difference, added: [] })
  }
  writeFileSync(PAGE, page)
  writeFileSync(SNAPSHOT, snapshotOf(api))
  return []
}

const problems = values.check ? check() : record()
if (problems.length > 0) {
  console.error(problems.join('\n\n'))
  process.exitCode = 1
} else {
  console.log(`${PAGE} and ${SNAPSHOT} are current.`)
}
