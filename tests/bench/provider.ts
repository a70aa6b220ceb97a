import { join } from 'node:path'
import { lingui } from '@lingui/vite-plugin'
import { runnerImport } from 'vite'

// The server runs in this process, and reads its catalogues by a glob, which only Vite can expand.
await runnerImport(join(import.meta.dirname, 'support/many-customers.ts'), { plugins: [lingui()] })
