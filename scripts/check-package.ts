import { spawnSync } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { elementFolders } from './build/element-folders.ts'

function passes(command: string, ...args: string[]): boolean {
  console.log(`-- ${command} ${args[0]}`)
  return spawnSync(command, args, { stdio: 'inherit' }).status === 0
}

function checkTarball(folder: string): boolean[] {
  if (!passes('npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', folder)) {
    return [false]
  }
  const tarball = join(folder, readdirSync(folder)[0] ?? '')
  // The tags are behind a wildcard, which attw cannot expand. The package has no CommonJS build.
  const entries = ['--include-entrypoints', ...elementFolders()]
  return [
    passes('publint', 'run', tarball, '--strict'),
    passes('attw', tarball, '--profile', 'esm-only', '--format', 'table-flipped', ...entries),
  ]
}

const folder = mkdtempSync(join(tmpdir(), 'sonde-package-'))
const results = [
  passes('tsx', 'scripts/reference.ts', '--check'),
  passes('tsc', '--project', 'tests/package'),
  ...checkTarball(folder),
]
rmSync(folder, { recursive: true })
process.exitCode = results.every(Boolean) ? 0 : 1
