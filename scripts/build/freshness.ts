import { createHash } from 'node:crypto'
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'

const STAMPS = '.cache/build'

export interface Target {
  inputs: string[]
  output: string
  build: () => Promise<unknown>
}

function filesOf(path: string): string[] {
  if (!existsSync(path)) return []
  if (!statSync(path).isDirectory()) return [path]
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesOf(join(path, name)))
}

function fingerprint(inputs: string[]): string {
  const hash = createHash('sha256')
  for (const file of inputs.flatMap(filesOf)) hash.update(file).update(readFileSync(file))
  return hash.digest('hex')
}

/** Builds a target unless its output was made from the same inputs, so that a restart is quick. */
export async function buildIfStale(name: string, target: Target): Promise<void> {
  const stamp = join(STAMPS, name)
  const current = fingerprint(target.inputs)
  const isFresh = existsSync(stamp) && readFileSync(stamp, 'utf8') === current
  if (isFresh && existsSync(target.output)) return

  console.error(`Building the ${name}…`)
  rmSync(stamp, { force: true })
  await target.build()
  mkdirSync(STAMPS, { recursive: true })
  writeFileSync(stamp, current)
}
