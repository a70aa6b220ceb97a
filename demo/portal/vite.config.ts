import { defineConfig } from 'vite'

export default defineConfig({
  root: import.meta.dirname,
  build: { outDir: '../../server/public/portal', emptyOutDir: true, target: 'es2022' },
})
