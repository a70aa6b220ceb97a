import { readFileSync } from 'node:fs'
import { expect } from 'vitest'

const HEAP_MIB = 512
const RESIDENT_MIB = 1024

/** For the environment of the process whose limits are tried. */
export const MEMORY_CAP = { NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` }

export function expectBoundedMemory(pid: number, tried: number) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  const peak = Math.round(Number(/VmHWM:\s*(\d+) kB/.exec(status)![1]) / 1024)
  console.log(`${tried} limits tried; peak resident size ${peak} MiB`)
  expect(peak).toBeLessThan(RESIDENT_MIB)
}
