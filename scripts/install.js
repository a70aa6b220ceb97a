// Plain JavaScript, because it runs before any tool is installed.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'

const [major, minor] = process.versions.node.split('.').map(Number)
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Sonde needs Node 20.19 or later, and this is ${process.versions.node}.`)
  process.exit(1)
}

/** @type {(file: string) => Record<string, { version?: string, optional?: boolean }>} */
const packagesIn = (file) =>
  existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {}

const installed = packagesIn('node_modules/.package-lock.json')
const isMissing = Object.entries(packagesIn('package-lock.json')).some(
  ([path, wanted]) =>
    path.includes('node_modules/') &&
    !wanted.optional &&
    (!installed[path] || installed[path].version !== wanted.version),
)

if (isMissing) {
  console.log('Installing packages…')
  const { status } = spawnSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', {
    stdio: 'inherit',
    shell: true,
  })
  process.exit(status ?? 1)
}
