import manifest from '../../package.json' with { type: 'json' }
import { entryOf, type Tag } from '../manifest/manifest.ts'
import { allowedWords } from '../manifest/members.ts'
import { CLIENT_TYPES, readOperations } from '../manifest/operations.ts'
import { componentName } from '../manifest/react-components.ts'
import { CORE_ENTRY, type Source } from '../manifest/source.ts'

/** The paths in a written type, such as `user` and `user.email`. */
function fieldsOf(type: string): string[] {
  const parents: string[] = []
  const paths: string[] = []
  let last = ''
  for (const [token, name] of type.matchAll(/[{}]|(\w+)\??:/g)) {
    if (token === '{') parents.push(last)
    else if (token === '}') parents.pop()
    else paths.push([...parents, (last = name ?? '')].filter(Boolean).join('.'))
  }
  return paths
}

export function tagApi(tag: Tag): string[] {
  const own = [
    ...tag.attributes.flatMap((attribute) => [
      `attribute ${attribute.name}`,
      ...allowedWords(attribute).map((word) => `attribute ${attribute.name}=${word}`),
    ]),
    ...tag.members.map(({ kind, name }) => `${kind === 'field' ? 'property' : kind} ${name}`),
    ...tag.events.flatMap(({ name, type }) => [
      `event ${name}`,
      ...fieldsOf(type.text).map((path) => `event ${name} detail.${path}`),
    ]),
    ...tag.slots.map(({ name }) => `slot ${name || '(default)'}`),
    ...tag.cssParts.map(({ name }) => `part ${name}`),
  ]
  return [
    `<${tag.tagName}>`,
    ...own.map((entry) => `<${tag.tagName}> ${entry}`),
    ...tag.cssProperties.map(({ name }) => `css ${name}`),
  ]
}

const operations = await readOperations()

/** All that a partner's code can name in the npm package or on a page. */
export function libraryApi(source: Source, tags: Tag[]): string[] {
  const paths = Object.keys(manifest.exports).flatMap((path) =>
    path.includes('*') ? tags.map((tag) => path.replace('*', entryOf(tag))) : [path],
  )
  return [
    ...tags.flatMap(tagApi),
    ...paths.map((path) => `import sonde-elements${path.slice(1)}`),
    ...tags.map((tag) => `react ${componentName(tag)}`),
    ...['createClient', ...CLIENT_TYPES].map((name) => `core ${name}`),
    ...operations.map(({ name }) => `core Client.${name}`),
    ...source
      .exportsOf(CORE_ENTRY)
      .flatMap((symbol) => [
        `core ${symbol.name}`,
        ...source.memberNames(symbol).map((member) => `core ${symbol.name}.${member}`),
      ]),
  ]
}
