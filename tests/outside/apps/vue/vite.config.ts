import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'vite'
import input from './pages.json' with { type: 'json' }

const isCustomElement = (tag: string) => tag.startsWith('sonde-')

export default defineConfig({
  plugins: [vue({ template: { compilerOptions: { isCustomElement } } })],
  build: { rolldownOptions: { input } },
})
