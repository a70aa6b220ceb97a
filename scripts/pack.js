// Builds what a package ships. Plain JavaScript, because it may run before any tool is installed.
import { execSync } from 'node:child_process'
import { copyFileSync, existsSync, realpathSync } from 'node:fs'
import { resolve, sep } from 'node:path'

process.chdir(resolve(import.meta.dirname, '..'))

/** @type {(command: string) => unknown} Standard output is left to `npm pack --json`. */
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] })

// npm runs `prepare` before it packs a folder or a git dependency, but also after any install in
// the checkout itself, which has no use for the library.
const startedIn = realpathSync(process.env.INIT_CWD ?? '.') + sep
const isPacking = ['pack', 'publish', 'run', 'run-script'].includes(process.env.npm_command ?? '')
const isOwnInstall = !isPacking && startedIn.startsWith(process.cwd() + sep)

/** @type {(targets: string) => void} */
function build(targets) {
  if (!existsSync('node_modules/vite')) run('node scripts/install.js')
  run(`npm run --silent build -- ${targets}`)
}

if (process.argv[2] === 'server') {
  build('')
  copyFileSync('LICENSE', 'server/LICENSE')
} else if (!isOwnInstall) {
  build('library')
}
