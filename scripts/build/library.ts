import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import ts from 'typescript'
import { build } from 'vite'
import { readTags, writeManifest, type Tag } from '../manifest/manifest.ts'
import { clientTypings, readOperations, type Operation } from '../manifest/operations.ts'
import { componentIndex } from '../manifest/react-components.ts'
import { typingsOf } from '../manifest/typings.ts'
import { writeTemplates } from './catalogues.ts'
import { ELEMENTS, ROOT, sourceFile } from './element-folders.ts'
import { bundleForApps } from './library-bundling.ts'
import { generatedEntries } from './library-entries.ts'

const OUT = join(ROOT, 'dist')
const CORE = join(ROOT, 'src/core/index.ts')
const INDEX = join(ELEMENTS, 'index.ts')

/** Core's declarations are the compiler's. The tags' come from the manifest, and need no React. */
function emitCoreTypes(operations: Operation[]): void {
  const roots = [CORE, sourceFile('core/api/types.ts'), ...operations.map(({ file }) => file)]
  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile)
  const { diagnostics } = ts
    .createProgram([...new Set(roots)], {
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
}

async function writeDescriptions(tags: Tag[], operations: Operation[]): Promise<void> {
  const files = {
    ...typingsOf(tags),
    ...clientTypings(operations),
    // The client is a file apart, so that an app which does not call it leaves out every schema.
    'core.js': `export * from './headless.js'\nexport * from './client.js'\n`,
    'core.d.ts': `export * from './types/src/core/index.js'\nexport * from './client.js'\n`,
    'react.js': componentIndex(tags),
    // This entry is types alone, but a bundler must find something to import.
    'vue.js': 'export {}\n',
  }
  for (const [name, text] of Object.entries(files)) await writeFile(join(OUT, name), text)
  await writeManifest(OUT, tags)
}

/** Builds the npm package: each tag and its React component, all the tags, and the headless core. */
export async function buildLibrary(): Promise<void> {
  const [tags, operations] = await Promise.all([readTags(), readOperations()])
  const { entries, plugin } = generatedEntries(tags, operations)
  await build({
    configFile: join(ROOT, 'vite.config.ts'),
    plugins: [bundleForApps, plugin],
    build: {
      outDir: OUT,
      minify: false,
      lib: { entry: { index: INDEX, headless: CORE, ...entries }, formats: ['es'] },
      rolldownOptions: {
        // An app's bundler adds a hash of its own to each name, and lists them all in the login.
        output: { entryFileNames: '[name].js', chunkFileNames: 'chunks/[name].js' },
      },
    },
  })
  emitCoreTypes(operations)
  await writeDescriptions(tags, operations)
  await writeTemplates(OUT, ROOT)
}
