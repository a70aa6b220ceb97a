import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { installChromiumIfMissing } from './test/chromium.ts'

// Each file directly in this folder is one benchmark.
const FOLDER = 'tests/bench'

const all = readdirSync(FOLDER)
  .filter((name) => name.endsWith('.ts'))
  .map((name) => name.slice(0, -'.ts'.length))
const named = process.argv.slice(2)
const unknown = named.find((name) => !all.includes(name))
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Use ${all.join(', ')}.`)
  process.exit(1)
}

installChromiumIfMissing()
for (const name of named.length > 0 ? named : all) {
  console.log(`\n== ${name}`)
  const { status } = spawnSync(process.execPath, ['--import=tsx', `${FOLDER}/${name}.ts`], {
    stdio: 'inherit',
  })
  if (status !== 0) process.exitCode = 1
}
