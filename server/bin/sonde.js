#!/usr/bin/env node
import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'

const cli = new URL('../dist/cli.js', import.meta.url)

// The published package is built already; a fresh checkout is not.
if (!existsSync(cli)) {
  const checkout = new URL('../..', import.meta.url)
  execSync('npm run --silent build', { cwd: checkout, stdio: ['ignore', 2, 2] })
}

await import(cli.href)
