import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'
import { catalogueHash } from './scripts/build/catalogues.ts'
import { trimLibraries } from './scripts/build/trim-libraries.ts'

/** What the script-tag build and the npm build share. Their entries are in scripts/build. */
export default defineConfig({
  root: import.meta.dirname,
  publicDir: false,
  logLevel: 'warn',
  plugins: [react({ jsxImportSource: '@emotion/react' }), trimLibraries],
  define: { __CATALOGUE_HASH__: JSON.stringify(await catalogueHash()) },
  build: { target: 'es2022', sourcemap: true, reportCompressedSize: false },
})
