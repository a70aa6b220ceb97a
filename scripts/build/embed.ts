import { readdir, readFile, writeFile } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { brotliCompress, gzip } from 'node:zlib'
import { build, type InlineConfig, type Plugin, type Rolldown } from 'vite'
import type { Picture } from '../../src/elements/account/login/first-paint/types.ts'
import { elementFolders, ELEMENTS, ROOT, sourceFile, tagFile } from './element-folders.ts'
import { compactStyles, refetchFailedChunks } from './embed-plugins.ts'
import { renderPicture } from './first-paint/picture.ts'
import { standIn } from './stand-in.ts'

const OUT = join(ROOT, 'server/public/embed')
const MOUNT = join(ELEMENTS, 'shell/mount.tsx')
const LOGIN = tagFile('login', 'first-paint/view.tsx')
/** In this build the login's view is wrapped in one that takes over the loader's paint. */
const WRAPPED: Record<string, string> = { [tagFile('login', 'view.tsx')]: LOGIN }
const LAZY_IMPORT = /\bimport\(\s*['"](\.[^'"]+)['"]\s*\)/g
const VIEW_IMPORT = /view: \(\) => loadChunk\("[\w-]+-([\w-]{7})"\)/
const SIGNED_IN = [
  'elements/shell/session-watch.tsx',
  'elements/ui/controls/loaded.tsx',
  'elements/ui/controls/panel.tsx',
  'elements/ui/controls/empty-state.tsx',
].map(sourceFile)
const PANELS = [
  'elements/ui/drill-down/use-drill-down.tsx',
  'core/threats/dashboard/filter.ts',
  'core/threats/timeline/datasets.ts',
  'core/format/number-formats.ts',
  'contract/api/activity.ts',
].map(sourceFile)
/** Chromium then compiles the file off the main thread as it downloads, not call by call. */
const COMPILE_EAGERLY = '//# allFunctionsCalledOnLoad'

type Chunk = Rolldown.OutputChunk

function config(entry: Record<string, string>, output: Rolldown.OutputOptions): InlineConfig {
  return {
    configFile: join(ROOT, 'vite.config.ts'),
    define: { 'process.env.NODE_ENV': '"production"' },
    build: {
      outDir: OUT,
      // Library mode leaves out Vite's preloader, which would add links to the host's document.
      lib: { entry, formats: ['es'] },
      rolldownOptions: {
        preserveEntrySignatures: 'allow-extension',
        output: { minify: true, comments: false, ...output },
      },
    },
  }
}

function views(): Record<string, string> {
  const entries = elementFolders().map((name) => [name, tagFile(name, 'view.tsx')] as const)
  return Object.fromEntries(entries)
}

async function buildChunks(): Promise<Chunk[]> {
  // The loader holds each view's hash, which does not compress.
  const fileName = 'chunks/[name]-[hash:7].js'
  const result = await build({
    plugins: [compactStyles, refetchFailedChunks, standIn('nanostores', 'nanostores.ts')],
    ...config(
      { mount: MOUNT, ...views(), login: LOGIN },
      {
        entryFileNames: fileName,
        chunkFileNames: fileName,
        postBanner: ({ moduleIds }) => (moduleIds.includes(MOUNT) ? COMPILE_EAGERLY : ''),
        // The base and the login, with all that they import: one file compresses better than many.
        codeSplitting: {
          groups: [
            { name: 'mount', test: (id) => id === MOUNT || id === LOGIN },
            // Likewise what nearly every signed-in screen needs, and then every panel.
            { name: 'signed-in', test: (id) => SIGNED_IN.includes(id) },
            { name: 'panels', test: (id) => PANELS.includes(id) },
          ],
        },
      },
    ),
  })
  const outputs = [result].flat() as Rolldown.RolldownOutput[]
  return outputs.flatMap(({ output }) => output).filter((file) => file.type === 'chunk')
}

function importsOf(chunk: Chunk, chunks: Chunk[]): Chunk[] {
  const direct = chunks.filter(({ fileName }) => chunk.imports.includes(fileName))
  return [...new Set(direct.flatMap((other) => [other, ...importsOf(other, chunks)]))]
}

/** Points the loader's `import()` calls at the chunks that are already built. */
function linkChunks(chunks: Chunk[]): Plugin {
  const loader = JSON.stringify(join(ELEMENTS, 'shell/chunks.ts'))
  return {
    name: 'link-chunks',
    transform(code, id) {
      const linked = code.replace(LAZY_IMPORT, (_call, path: string) => {
        const source = resolve(dirname(id), path)
        const chunk = chunks.find(
          ({ facadeModuleId }) => facadeModuleId === (WRAPPED[source] ?? source),
        )
        if (!chunk) throw new Error(`${id} may load only its view.tsx lazily, not ${path}.`)
        // Every element needs these, and the login nothing more. All views' would fill the loader.
        const needed = [chunk, ...(source === MOUNT ? importsOf(chunk, chunks) : [])]
        const names = needed.map(({ fileName }) => JSON.stringify(basename(fileName, '.js')))
        return `loadChunk(${names.join()})`
      })
      if (linked === code) return null
      // A view's chunk is named after its tag, which need not be in the loader twice.
      const short = linked.replace(VIEW_IMPORT, 'view() { return loadView(this, "$1") }')
      return { code: `${short}\nimport { loadChunk, loadView } from ${loader}`, map: null }
    },
  }
}

/** Built apart, so that no chunk imports the one file whose name stays the same across deploys. */
async function buildLoader(chunks: Chunk[], picture: Picture): Promise<void> {
  const loader = config({ sonde: join(ELEMENTS, 'embed.ts') }, { entryFileNames: '[name].js' })
  await build({
    ...loader,
    define: { ...loader.define, __LOGIN_PICTURE__: JSON.stringify(JSON.stringify(picture)) },
    plugins: [linkChunks(chunks)],
    build: { ...loader.build, emptyOutDir: false },
  })
}

async function precompress(file: string): Promise<void> {
  const code = await readFile(file)
  await writeFile(`${file}.gz`, await promisify(gzip)(code, { level: 9 }))
  await writeFile(`${file}.br`, await promisify(brotliCompress)(code))
}

/** Builds `/embed/sonde.js` and its hashed chunks, React included. */
export async function buildEmbed(): Promise<void> {
  await buildLoader(...(await Promise.all([buildChunks(), renderPicture()])))
  const scripts = (await readdir(OUT, { recursive: true })).filter((name) => name.endsWith('.js'))
  await Promise.all(scripts.map((name) => precompress(join(OUT, name))))
}
