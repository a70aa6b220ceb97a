import { RESERVED_SUFFIXES, type Domain } from './domains.ts'

export type Pattern = 'random' | 'pronounceable' | 'words' | 'variations' | 'alike'

/** Something that names can have in common. */
interface Trait {
  /** A generous guess at the share of anyone's real names that have it. */
  rate: number
  fits(domain: Domain): boolean
  /** Those that fit, where that is known without trying each. */
  members?: Domain[]
}

export interface Shape extends Trait {
  pattern: Pattern
  members: Domain[]
}

/** Fewer names than this have no shape. */
export const LEAST_NAMES = 6

const HEXADECIMAL = /^(?=.*\d)(?=.*[a-f])[\da-f]{8,}$/
/** People put a number beside initials, above all in China. */
const INITIALS_AND_NUMBER = /^([a-z]{0,5}-?\d+|\d+-?[a-z]{1,5})$/

export const looksRandom = ({ label, likeness }: Pick<Domain, 'label' | 'likeness'>): boolean =>
  HEXADECIMAL.test(label) ||
  (label.length >= 5 && likeness < -0.7 && !INITIALS_AND_NUMBER.test(label))

const looksOdd = ({ label, likeness }: Domain): boolean =>
  label.length >= 7 && likeness < 0.2 && !INITIALS_AND_NUMBER.test(label)

const ANY: Trait = { rate: 1, fits: () => true }
const matching = (rate: number, form: RegExp): Trait => ({
  rate,
  fits: ({ label }) => form.test(label),
})

const LOOKS: [Pattern, Trait][] = [
  ['random', { rate: 0.04, fits: looksRandom }],
  ['random', matching(0.01, HEXADECIMAL)],
  ['pronounceable', { rate: 0.12, fits: looksOdd }],
  ['pronounceable', matching(0.1, /^(?=[a-z]{7})[aeiouy]?([^aeiouy\d-][aeiouy])+[^aeiouy\d-]?$/)],
  ['alike', ANY],
]

const ALPHABETS = [ANY, matching(0.8, /^[a-z]{6,}$/)]
const OLD_SUFFIXES = /^(com|net|org|edu|gov)$/
const HYPHENATED = matching(0.15, /^[a-z]{3,}-[a-z]{3,}$/)

const LONG: Trait[] = [
  { rate: 0.7, fits: ({ label }) => label.length >= 8 },
  { rate: 0.4, fits: ({ label }) => label.length >= 12 },
  { rate: 0.15, fits: ({ label }) => label.length >= 16 },
  { rate: 0.05, fits: ({ label }) => label.length >= 20 },
]

/** Abbreviations and numbers crowd into the short lengths, so those are no likeness. */
const ofLength = (length: number): Trait => ({
  rate: length < 7 ? 1 : length < 16 ? 0.2 : 0.05,
  fits: ({ label }) => label.length === length,
})

function rateOfSuffix({ suffix, zone }: Domain): number {
  if (zone === 'dynamic-dns') return 0.05
  // Any country's suffix may be the office's own.
  if (/^com$|(^|\.)[a-z]{2}$/.test(suffix) || RESERVED_SUFFIXES.has(suffix)) return 0.6
  return /^(org|edu|gov)$/.test(suffix) ? 0.3 : 0.15
}

const lettersOf = ({ label, suffix }: Domain): string | false =>
  label.length >= 5 && `${Array.from(label).sort().join('')}.${suffix}`

/** The parts that stay the same while a generator counts, shuffles or changes a few letters. */
const COMMON_PARTS: ((domain: Domain) => string | false)[] = [
  ({ label, suffix }) => /[a-z]{3}/.test(label) && `${label.replace(/\d+/g, '#')}.${suffix}`,
  lettersOf,
  ({ label, suffix }) => label.length >= 7 && `${label.slice(0, 6)} ${label.length}.${suffix}`,
  ({ label, suffix }) => label.length >= 9 && `${label.slice(-7)} ${label.length}.${suffix}`,
]

function tally<Key>(keys: Key[]): Map<Key, number> {
  const counts = new Map<Key, number>()
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1)
  return counts
}

const frequent = <Key>(keys: Key[]): Key[] =>
  [...tally(keys)].flatMap(([key, count]) => (count >= LEAST_NAMES ? [key] : []))

function sharing(rate: number, domains: Domain[], partOf: (one: Domain) => string | false): Trait {
  const parts = new Set(frequent(domains.map(partOf).filter(Boolean)))
  return { rate, fits: (domain) => parts.has(partOf(domain)) }
}

/** Names joined from a short list of words begin as others do, and end as others do. */
function fromFewWords(domains: Domain[]): Trait {
  const heads = tally(domains.map(({ label }) => label.slice(0, 4)))
  const tails = tally(domains.map(({ label }) => label.slice(-4)))
  return {
    // The more names there are, the more of them meet by chance.
    rate: 0.15 + domains.length / 2000,
    fits: ({ label }) =>
      /^[a-z-]{8,}$/.test(label) &&
      (heads.get(label.slice(0, 4)) ?? 0) > 1 &&
      (tails.get(label.slice(-4)) ?? 0) > 1,
  }
}

/** The shapes that also have one of these traits, where enough names are left. */
function narrowed(shapes: Shape[], traitsOf: (shape: Shape) => Trait[]): Shape[] {
  return shapes.flatMap((shape) =>
    traitsOf(shape).flatMap((trait) => {
      const members = trait.members ?? shape.members.filter((domain) => trait.fits(domain))
      if (members.length < LEAST_NAMES) return []
      const fits = (domain: Domain): boolean => shape.fits(domain) && trait.fits(domain)
      return { pattern: shape.pattern, rate: shape.rate * trait.rate, fits, members }
    }),
  )
}

function bySuffix(shape: Shape): Trait[] {
  const suffixes = new Map<string, Domain[]>()
  for (const domain of shape.members) {
    const members = suffixes.get(domain.suffix)
    if (members) members.push(domain)
    else suffixes.set(domain.suffix, [domain])
  }
  const traits = [...suffixes].flatMap(([suffix, members]) => {
    const fits = (domain: Domain): boolean => domain.suffix === suffix
    const [example] = members
    return example ? { rate: rateOfSuffix(example), fits, members } : []
  })
  return [{ ...ANY, members: shape.members }, ...traits]
}

/** A person's sites are mostly under the old suffixes and their own country's. */
function scattered(domains: Domain[]): Trait {
  const others = domains.map(({ suffix }) => suffix).filter((one) => !OLD_SUFFIXES.test(one))
  const commonest = [...tally(others)].sort(([, one], [, other]) => other - one).slice(0, 2)
  const home = commonest.map(([suffix]) => suffix)
  return {
    rate: 0.35,
    fits: ({ suffix, zone }) =>
      zone === 'public' && !OLD_SUFFIXES.test(suffix) && !home.includes(suffix),
  }
}

const byLength = ({ members }: Shape): Trait[] => [
  ANY,
  ...LONG,
  ...frequent(members.map(({ label }) => label.length)).map(ofLength),
]

/** Every way in which enough of these names are alike. */
export function shapesOf(domains: Domain[]): Shape[] {
  const all = (pattern: Pattern, members: Domain[]): Shape[] => [{ ...ANY, pattern, members }]
  // A CDN's customers have random and numbered names, so there only a failure tells.
  const isTelling = ({ zone, result }: Domain): boolean =>
    zone !== 'shared-hosting' || result === 'failed'
  // An office's own hosts are numbered, and named alike.
  const outside = domains.filter(({ zone }) => zone !== 'unlisted')
  const bare = domains.filter((domain) => domain.isBare && isTelling(domain))
  const bareOutside = bare.filter(({ zone }) => zone !== 'unlisted')

  const looks = LOOKS.flatMap(([pattern, look]) =>
    narrowed(all(pattern, pattern === 'random' ? bare : bareOutside), () => [look]),
  )
  const alphabets = narrowed(looks, () => ALPHABETS)
  const words = narrowed(narrowed(all('words', bareOutside), bySuffix), ({ members }) => [
    fromFewWords(members),
  ])
  const variations = COMMON_PARTS.flatMap((partOf) => {
    const members = partOf === lettersOf ? outside : outside.filter(isTelling)
    return narrowed(all('variations', members), () => [sharing(0.02, members, partOf)])
  })
  // Brands are under many suffixes too, but there they resolve.
  const failed = bareOutside.filter(({ result }) => result === 'failed')
  const oneLabel = narrowed(all('variations', failed), () => [
    sharing(0.25, failed, ({ label }) => label),
  ])
  const hyphenated = narrowed(all('words', failed), () => [HYPHENATED])
  // Many real names have a hyphen, so without failures it takes odd suffixes too.
  const farFlung = narrowed(
    narrowed(all('words', bareOutside), () => [HYPHENATED]),
    () => [scattered(bareOutside)],
  )
  return [
    ...hyphenated,
    ...farFlung,
    ...variations,
    ...oneLabel,
    ...words,
    ...narrowed(narrowed(alphabets, byLength), bySuffix),
  ]
}
