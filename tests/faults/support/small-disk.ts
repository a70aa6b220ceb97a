import { execFileSync, spawnSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, rmdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { TestContext } from 'vitest'

const MEGABYTES = 320
const BALLAST = Buffer.alloc(2 ** 20)

/** A disk in memory that lasts for one test, which is skipped where none can be mounted. */
export function mountSmallDisk({ skip, onTestFinished }: TestContext) {
  const folder = mkdtempSync(join(tmpdir(), 'sonde-disk-'))
  const options = `size=${MEGABYTES}m,mode=0755`
  const { status, stderr } = spawnSync('mount', ['-t', 'tmpfs', '-o', options, 'tmpfs', folder])
  if (status !== 0) {
    rmdirSync(folder)
    skip(`Mounting a small disk needs root on Linux: ${String(stderr).trim()}`)
  }
  onTestFinished(() => {
    execFileSync('umount', ['--lazy', folder])
    rmdirSync(folder)
  })
  const ballast = join(folder, 'ballast')
  return {
    folder,
    fill() {
      try {
        for (let written = 0; written <= MEGABYTES; written++) appendFileSync(ballast, BALLAST)
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ENOSPC') return
        throw error
      }
      throw new Error(`${folder} did not fill`)
    },
    free: () => rmSync(ballast),
  }
}
