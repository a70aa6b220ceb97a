import { readdir, readFile, writeFile } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { brotliCompress, gzip } from 'node:zlib'
import { build, type InlineConfig, type Plugin, type Rolldown } from 'vite'
import { elementFolders, ELEMENTS, ROOT } from './element-folders.ts'
import { compactStyles, refetchFailedChunks } from './embed-plugins.ts'

const OUT = join(ROOT, 'server/public/embed')
const MOUNT = join(ELEMENTS, 'kit/base/mount.tsx')
const LOGIN = join(ELEMENTS, 'login/account-screens.tsx')
const LAZY_IMPORT = /\bimport\(\s*['"](\.[^'"]+)['"]\s*\)/g

type Chunk = Rolldown.OutputChunk

function config(entry: Record<string, string>, output: Rolldown.OutputOptions): InlineConfig {
  return {
    configFile: join(ROOT, 'vite.config.ts'),
    define: { 'process.env.NODE_ENV': '"production"' },
    resolve: { alias: { ufo: join(ROOT, 'scripts/build/native-ufo.ts') } },
    build: {
      outDir: OUT,
      // Library mode leaves out Vite's preloader, which would add links to the host's document.
      lib: { entry, formats: ['es'] },
      rolldownOptions: {
        preserveEntrySignatures: 'allow-extension',
        // Emotion imports this for a function that we never call, and CommonJS is kept by default.
        treeshake: { moduleSideEffects: (id) => !/hoist-non-react-statics|react-is/.test(id) },
        output: { minify: true, comments: false, ...output },
      },
    },
  }
}

function views(): Record<string, string> {
  const entries = elementFolders().map((name) => [name, join(ELEMENTS, name, 'view.tsx')] as const)
  return Object.fromEntries(entries)
}

async function buildChunks(): Promise<Chunk[]> {
  const fileName = 'chunks/[name]-[hash].js'
  const result = await build({
    plugins: [compactStyles, refetchFailedChunks],
    ...config(
      { mount: MOUNT, ...views() },
      {
        entryFileNames: fileName,
        chunkFileNames: fileName,
        // The base and the login, with all that they import: one file compresses better than many.
        codeSplitting: {
          groups: [{ name: 'mount', test: (id) => id === MOUNT || id === LOGIN }],
        },
      },
    ),
  })
  const outputs = [result].flat() as Rolldown.RolldownOutput[]
  return outputs.flatMap(({ output }) => output).filter((file) => file.type === 'chunk')
}

/** Points the loader's `import()` calls at the chunks that are already built. */
function linkChunks(chunks: Chunk[]): Plugin {
  const loader = JSON.stringify(join(ELEMENTS, 'kit/base/chunks.ts'))
  return {
    name: 'link-chunks',
    transform(code, id) {
      const linked = code.replace(LAZY_IMPORT, (_call, path: string) => {
        const source = resolve(dirname(id), path)
        const chunk = chunks.find(({ facadeModuleId }) => facadeModuleId === source)
        if (!chunk) throw new Error(`${id} may load only its view.tsx lazily, not ${path}.`)
        return `loadChunk(${JSON.stringify(basename(chunk.fileName, '.js'))})`
      })
      if (linked === code) return null
      return { code: `${linked}\nimport { loadChunk } from ${loader}`, map: null }
    },
  }
}

/** Built apart, so that no chunk imports the one file whose name stays the same across deploys. */
async function buildLoader(chunks: Chunk[]): Promise<void> {
  const loader = config({ sonde: join(ELEMENTS, 'embed.ts') }, { entryFileNames: '[name].js' })
  await build({
    ...loader,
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
  await buildLoader(await buildChunks())
  const scripts = (await readdir(OUT, { recursive: true })).filter((name) => name.endsWith('.js'))
  await Promise.all(scripts.map((name) => precompress(join(OUT, name))))
}
