import react from '@vitejs/plugin-react'
import { defineConfig } from 'vite'
import input from './pages.json' with { type: 'json' }

export default defineConfig({ plugins: [react()], build: { rolldownOptions: { input } } })
