import { afterEach, expect, it, vi } from 'vitest'
import { setTimeout as sleep } from 'node:timers/promises'
import { giveWay, takePriority } from '../../../server/src/platform/process/give-way.ts'

afterEach(() => void vi.restoreAllMocks())

/** Holds the clock, and begins a pause during a call. */
async function pauseDuringCall() {
  const start = 0
  const clock = vi.spyOn(performance, 'now').mockReturnValue(start)
  const end = takePriority()
  const state = { isOver: false }
  const pause = giveWay().then(() => (state.isOver = true))
  await sleep(20)
  expect(state.isOver).toBe(false)
  return { start, clock, end, pause }
}

it('holds bulk work until a call ends', async () => {
  const { end, pause } = await pauseDuringCall()
  end()
  expect(await pause).toBe(true)
})

it('lets bulk work have its share while calls go on', async () => {
  const { start, clock, end, pause } = await pauseDuringCall()
  clock.mockReturnValue(start + 160)
  expect(await pause).toBe(true)
  end()
})
