import { extname, join } from 'node:path'
import { build, type Rolldown } from 'vite'
import { ROOT } from '../../../scripts/build/element-folders.ts'
import type { HostSite } from '../../support/host-site.ts'

const ENTRY = join(ROOT, 'app.js')
const TYPES: Record<string, string> = { '.js': 'text/javascript', '.css': 'text/css' }

const app = (apiBase: string) => `
  import { createRoot } from 'react-dom/client'
  import { jsx } from 'react/jsx-runtime'
  const session = { 'api-base': ${JSON.stringify(apiBase)}, children: jsx('sonde-login', {}) }
  createRoot(document.querySelector('main')).render(jsx('sonde-session', session))`

/** A production build with Vite's defaults. The library is found by its own name, in dist/. */
export async function bundleApp(name: string, source: string) {
  const { output } = (await build({
    configFile: false,
    root: ROOT,
    base: `/${name}/`,
    publicDir: false,
    logLevel: 'error',
    plugins: [
      {
        name: 'app-entry',
        resolveId: (id) => (id === ENTRY ? id : null),
        load: (id) => (id === ENTRY ? source : null),
      },
    ],
    build: { write: false, rolldownOptions: { input: ENTRY } },
  })) as Rolldown.RolldownOutput
  return output
}

/** Serves a React app that draws the login's tags after `imports`, and returns its address. */
export async function serveReactApp(site: HostSite, name: string, apiBase: string, imports = '') {
  const files = await bundleApp(name, imports + app(apiBase))
  for (const file of files) {
    const body = file.type === 'chunk' ? file.code : String(file.source)
    site.serve(`/${name}/${file.fileName}`, body, {
      'content-type': TYPES[extname(file.fileName)] ?? 'application/octet-stream',
    })
  }
  const script = `<script type="module" src="/${name}/${files[0].fileName}"></script>`
  return site.serve(`/${name}/`, `<!doctype html><html lang="en">${script}<main></main>`)
}
