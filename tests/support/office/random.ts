export const LETTERS = 'abcdefghijklmnopqrstuvwxyz'
export const HEX = '0123456789abcdef'
export const BASE32 = `${LETTERS}234567`
export const BASE36 = `${LETTERS}0123456789`

/** Mulberry32: the same seed gives the same office on every machine. */
export function createRandom(seed: number) {
  let state = seed
  function next() {
    state = (state + 0x6d2b79f5) | 0
    let mixed = Math.imul(state ^ (state >>> 15), state | 1)
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61)
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32
  }
  const between = (low: number, high: number) => low + next() * (high - low)
  const whole = (low: number, high: number) => Math.floor(between(low, high + 1))
  const pick = <Item>(items: ArrayLike<Item>) => items[whole(0, items.length - 1)]!
  return {
    between,
    whole,
    pick,
    chance: (probability: number) => next() < probability,
    /** A whole number with the given mean. */
    about: (mean: number) => Math.floor(between(0, 2 * mean) + next()),
    /** A wait between independent arrivals. */
    wait: (mean: number) => -mean * Math.log(1 - next()),
    /** Zipf's law: a few favourites and a long tail. */
    favourite: <Item>(items: Item[]) => items[Math.floor((items.length + 1) ** next()) - 1]!,
    text: (alphabet: string, low: number, high = low) =>
      Array.from({ length: whole(low, high) }, () => pick(alphabet)).join(''),
  }
}

export type Random = ReturnType<typeof createRandom>
