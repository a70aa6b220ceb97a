import { execFile } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'

export const CHECKOUT = join(import.meta.dirname, '../..')

const OF_THIS_RUN =
  /^(npm_(package_|lifecycle_|command|config_local_prefix)|INIT_CWD|NODE_ENV|NODE_PATH|VITEST|GIT_(DIR|INDEX|WORK))/

/** As in a user's own terminal: none of the checkout's tools, and no trace of the test run. */
export function outsideEnvironment(inherited: NodeJS.ProcessEnv = process.env) {
  const path = inherited.PATH!.split(delimiter).filter((part) => !part.endsWith('.bin'))
  return {
    ...Object.fromEntries(Object.entries(inherited).filter(([name]) => !OF_THIS_RUN.test(name))),
    PATH: path.join(delimiter),
    NO_COLOR: '1',
  }
}

/** Gives what a program printed. A failure's message has that too, since compilers report there. */
export async function run(cwd: string, program: string, ...args: string[]) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env: outsideEnvironment() })).stdout
  } catch (error) {
    throw new Error(error.message + error.stdout, { cause: error })
  }
}

export function install(folder: string, ...specs: string[]) {
  return run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...specs)
}

/** It is removed when the run ends. */
export function emptyFolder(name: string) {
  return mkdtempSync(join(process.env.SONDE_TEST_RUN_DIR ?? tmpdir(), `${name}-`))
}

/** The working tree as a fresh clone would have it: nothing is built or installed. */
export async function copyOfSources() {
  const folder = emptyFolder('sources')
  const listed = await run(CHECKOUT, 'git', 'ls-files', '-z', '-co', '--exclude-standard')
  for (const path of listed.split('\0')) {
    if (path && existsSync(join(CHECKOUT, path))) cpSync(join(CHECKOUT, path), join(folder, path))
  }
  return folder
}

/** Runs `npm pack` in unbuilt sources, which borrow the checkout's tools. */
export async function pack(workspace = '.') {
  const sources = await copyOfSources()
  for (const tools of ['node_modules', 'server/node_modules']) {
    if (existsSync(join(CHECKOUT, tools))) symlinkSync(join(CHECKOUT, tools), join(sources, tools))
  }
  const folder = join(sources, workspace)
  const [{ filename, files }] = JSON.parse(await run(folder, 'npm', 'pack', '--json'))
  return { tarball: join(folder, filename), files: files.map(({ path }) => path) as string[] }
}

export async function gitUrl() {
  const sources = await copyOfSources()
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com']
  await run(sources, 'git', 'init', '--quiet')
  await run(sources, 'git', 'add', '--all')
  await run(sources, 'git', ...author, 'commit', '--quiet', '--no-gpg-sign', '-m', 'Sources')
  return `git+file://${sources}`
}
