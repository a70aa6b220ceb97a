import { build } from 'vite'
import { buildIfStale, type Target } from './build/freshness.ts'

const TOOLING = ['package.json', 'package-lock.json', 'vite.config.ts', 'scripts/build']

const TARGETS: Record<string, Target> = {
  server: {
    inputs: ['server/src', 'server/vite.config.ts', 'src/core', 'locales'],
    output: 'server/dist',
    build: () => build({ configFile: 'server/vite.config.ts', logLevel: 'warn' }),
  },
  translations: {
    inputs: ['locales'],
    output: 'server/public/locales',
    build: async () =>
      (await import('./build/catalogues.ts')).buildCatalogues('server/public/locales'),
  },
  elements: {
    inputs: ['src', 'locales'],
    output: 'server/public/embed',
    build: async () => (await import('./build/embed.ts')).buildEmbed(),
  },
  portal: {
    inputs: ['demo/portal', 'src', 'locales'],
    output: 'server/public/portal',
    build: () => build({ configFile: 'demo/portal/vite.config.ts', logLevel: 'warn' }),
  },
  library: {
    inputs: ['src', 'locales'],
    output: 'dist',
    build: async () => (await import('./build/library.ts')).buildLibrary(),
  },
}

/** What `sonde serve` needs; the npm library is built only when it is named. */
const PRODUCT = ['server', 'translations', 'elements', 'portal']

const named = process.argv.slice(2)
for (const name of named.length > 0 ? named : PRODUCT) {
  const target = TARGETS[name]
  if (!target) {
    console.error(`There is no build target "${name}". Use ${Object.keys(TARGETS).join(', ')}.`)
    process.exit(1)
  }
  await buildIfStale(name, { ...target, inputs: [...target.inputs, ...TOOLING] })
}
