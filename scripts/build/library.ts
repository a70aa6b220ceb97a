import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import ts from 'typescript'
import { build, type Plugin } from 'vite'
import manifest from '../../package.json' with { type: 'json' }
import { elementFolders, ELEMENTS, ROOT } from './element-folders.ts'

const OUT = join(ROOT, 'dist')
const CORE = join(ROOT, 'src/core/index.ts')
const INDEX = join(ELEMENTS, 'index.ts')
const TAG_ENTRY = join(ELEMENTS, 'entry-')
const PACKAGES = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })

/** Each entry also defines `sonde-session`, without which an element from npm has no API. */
const tagEntries: Plugin = {
  name: 'tag-entries',
  resolveId: (id) => (id.startsWith(TAG_ENTRY) ? id : null),
  load(id) {
    if (!id.startsWith(TAG_ENTRY)) return null
    return `
      import { register } from './kit/base/register.ts'
      import { definition as session } from './session/definition.ts'
      import { definition } from './${id.slice(TAG_ENTRY.length)}/definition.ts'
      register([session, definition])`
  },
}

function tagTypes(name: string): string {
  if (name === 'session') {
    return `export type { SessionElement } from './types/src/elements/session/element.js'
export type { CommonEvents } from './types/src/elements/kit/base/events.js'
`
  }
  return `import type { ElementOf } from './types/src/elements/kit/base/definition.js'
import type { definition } from './types/src/elements/${name}/definition.js'
export * from './session.js'
export type * from './types/src/elements/${name}/definition.js'

declare global {
  interface HTMLElementTagNameMap {
    'sonde-${name}': ElementOf<typeof definition>
  }
}
`
}

async function writeTypes(names: string[]): Promise<void> {
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile)
  const sources = [CORE, INDEX, ...names.map((name) => join(ELEMENTS, name, 'definition.ts'))]
  const { diagnostics } = ts
    .createProgram(sources, {
      ...ts.parseJsonConfigFileContent(config, ts.sys, ROOT).options,
      noEmit: false,
      incremental: false,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: ROOT,
      outDir: join(OUT, 'types'),
    })
    .emit()
  if (diagnostics.length > 0) {
    throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})))
  }

  const files = {
    core: `export * from './types/src/core/index.js'\n`,
    index: names.map((name) => `import './${name}.js'\n`).join('') + tagTypes('session'),
    ...Object.fromEntries(names.map((name) => [name, tagTypes(name)])),
  }
  for (const [name, text] of Object.entries(files)) await writeFile(join(OUT, `${name}.d.ts`), text)
}

/** Builds the npm package: one entry for each tag, one for all of them, and the headless core. */
export async function buildLibrary(): Promise<void> {
  const names = elementFolders()
  const tags = Object.fromEntries(names.map((name) => [name, TAG_ENTRY + name]))
  await build({
    configFile: join(ROOT, 'vite.config.ts'),
    plugins: [tagEntries],
    build: {
      outDir: OUT,
      minify: false,
      lib: { entry: { index: INDEX, core: CORE, ...tags }, formats: ['es'] },
      rolldownOptions: {
        external: (id) => PACKAGES.some((name) => id === name || id.startsWith(`${name}/`)),
        output: { entryFileNames: '[name].js', chunkFileNames: 'chunks/[name]-[hash].js' },
      },
    },
  })
  await writeTypes(names)
}
