import { join } from 'node:path'
import type { Plugin } from 'vite'
import { entryOf, type Tag } from '../manifest/manifest.ts'
import { clientModule, type Operation } from '../manifest/operations.ts'
import { componentName, describeComponent } from '../manifest/react-components.ts'
import { ELEMENTS, sourceFile, tagFile } from './element-folders.ts'
import { drillDownTargets } from './element-imports.ts'

/** Each entry also defines `sonde-session`, without which an element from npm has no API. */
function registration(tag: Tag): { imports: string; call: string } {
  const name = entryOf(tag)
  const definitions = ['session', name, ...drillDownTargets(name)].map(
    (folder, index) =>
      `import { definition as tag${index} } from ${JSON.stringify(tagFile(folder, 'definition.ts'))}`,
  )
  const targets = definitions.map((_line, index) => `tag${index}`).slice(2)
  const register = JSON.stringify(sourceFile('elements/shell/register.ts'))
  return {
    imports: [`import { register } from ${register}`, ...definitions].join('\n'),
    call: `register([tag0, tag1], { definitions: [${targets.join()}] })`,
  }
}

function tagModule(tag: Tag): string {
  const { imports, call } = registration(tag)
  return `${imports}\n${call}`
}

/** The tag is defined when a component first mounts, so that importing one does nothing. */
function componentModule(tag: Tag): string {
  const { imports, call } = registration(tag)
  return `
    import { createComponent } from ${JSON.stringify(sourceFile('elements/react/component.ts'))}
    ${imports}
    export const ${componentName(tag)} = /* @__PURE__ */ createComponent({
      ${JSON.stringify(describeComponent(tag)).slice(1, -1)},
      define: () => ${call},
    })`
}

/** The entries that have no source file: their ids by output name, and the plugin that loads them. */
export function generatedEntries(
  tags: Tag[],
  operations: Operation[],
): { entries: Record<string, string>; plugin: Plugin } {
  const modules: [string, string][] = [
    ...tags.map((tag): [string, string] => [`tags/${entryOf(tag)}`, tagModule(tag)]),
    ...tags.map((tag): [string, string] => [`react/${entryOf(tag)}`, componentModule(tag)]),
    ['client', clientModule(operations)],
  ]
  const idOf = (name: string): string => join(ELEMENTS, `entry-${name.replace('/', '-')}`)
  const code = new Map(modules.map(([name, text]) => [idOf(name), text]))
  return {
    entries: Object.fromEntries(modules.map(([name]) => [name, idOf(name)])),
    plugin: {
      name: 'generated-entries',
      resolveId: (id) => (code.has(id) ? id : null),
      load: (id) => code.get(id),
    },
  }
}
