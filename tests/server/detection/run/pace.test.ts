import { afterEach, expect, test, vi } from 'vitest'
import { pace } from '../../../../server/src/detection/run/pace.ts'

afterEach(() => void vi.restoreAllMocks())

const window = (day: number, events: number) => ({ day, events, from: 0, to: 0 })

test('a large window that was just judged waits up to a minute, and no other does', () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(1000)
  const { waitLeft, noteJudged } = pace()
  const large = window(5, 30_000)
  expect(waitLeft(1, [large])).toBe(0)

  noteJudged(1, 5)
  clock.mockReturnValue(21_000)
  expect(waitLeft(1, [large])).toBe(40_000)
  expect(waitLeft(2, [large])).toBe(0)
  expect(waitLeft(1, [window(4, 100), large])).toBe(0)
  expect(waitLeft(1, [window(5, 20_000)])).toBe(0)
  clock.mockReturnValue(61_000)
  expect(waitLeft(1, [large])).toBe(0)
})
