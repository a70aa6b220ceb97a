import { WORDS } from './words.ts'

const LETTERS = 26
/** How much is taken from the last two letters, the last one, and neither. */
const WEIGHT = { triple: 0.3, pair: 0.55, single: 0.15 }
/** In bits. People put digits at one end of a name; generators mix them in. */
const SWITCH_COST = 3

const counts = new Map<string, number>()
const count = (run: string): number => counts.get(run) ?? 0
for (const word of WORDS) {
  for (let end = 0; end < word.length; end += 1) {
    for (let start = Math.max(0, end - 2); start <= end; start += 1) {
      const before = word.slice(start, end)
      for (const run of [before + word.charAt(end), `${before}*`]) counts.set(run, count(run) + 1)
    }
  }
}

/** How likely the last letter of a run is after those before it. */
function share(run: string): number {
  const total = count(`${run.slice(0, -1)}*`)
  return total === 0 ? share(run.slice(1)) : count(run) / total
}

/** At most one entry for each run of up to three letters. */
const knownBits = new Map<string, number>()

function bitsOf(run: string): number {
  let bits = knownBits.get(run)
  if (bits === undefined) {
    const likelihood =
      WEIGHT.triple * share(run) +
      WEIGHT.pair * share(run.slice(-2)) +
      WEIGHT.single * share(run.slice(-1))
    bits = Math.log2(likelihood * LETTERS)
    knownBits.set(run, bits)
  }
  return bits
}

/**
 * Bits per character by which a label looks more like words than like chance. Names that people
 * choose score above zero, and random ones about minus one.
 */
export function wordLikeness(label: string): number {
  const runs = label.match(/[a-z]+|\d+/g) ?? []
  const switches = label.match(/[a-z](?=\d)|\d(?=[a-z])/g)?.length ?? 0
  let bits = -SWITCH_COST * Math.max(0, switches - 1)
  for (const run of runs) {
    if (/^\d/.test(run)) continue
    for (let end = 1; end <= run.length; end += 1) {
      bits += bitsOf(run.slice(Math.max(0, end - 3), end))
    }
  }
  return bits / label.length
}
