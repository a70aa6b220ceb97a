import { parse } from 'tldts'
import { msg } from '../../../../src/core/i18n/message.ts'
import { HOUR } from '../../../../src/core/rules/wall-clock.ts'
import type { Detector } from '../detector.ts'
import { wordLikeness } from '../names/character-model.ts'
import { DYNAMIC_DNS, OFFICE_SUFFIXES, RESERVED_SUFFIXES } from '../names/zones.ts'

const WINDOW = HOUR
const MIN_NAMES = 15
/** A crawler or a shared resolver fails on all sorts of names, some of them odd by chance. */
const MIN_SHARE = 0.5
const MIN_LENGTH = 6
const MAX_LIKENESS = -0.2
const MAX_REMEMBERED = 100
const PAUSE_AFTER_FINDING = HOUR / 4
const EXAMPLES = 5
/** A mail server asks these about the made-up senders of spam. */
const MAIL_QUERIES = new Set(['MX', 'TXT', 'NS', 'SOA', 'SPF'])

interface Failure {
  label: string
  domain: string
  time: number
  unlikely: boolean
}

interface State {
  failures: Failure[]
  reportedAt?: number
}

/** A client's burst of unlikely names that do not exist. */
export const detector: Detector<State> = {
  name: 'dga',
  version: 1,

  keyOf: ({ responseCode, action, destination, client }) =>
    responseCode === 'NXDOMAIN' && action !== 'blocked' && registered(destination)
      ? client
      : undefined,

  start: () => ({ failures: [] }),

  observe(state, { destination, time, client, queryType = 'A' }) {
    const name = registered(destination)
    if (!name) return undefined
    if (Math.abs(time - (state.reportedAt ?? -Infinity)) < PAUSE_AFTER_FINDING) return undefined

    const failures = state.failures.filter((failure) => Math.abs(time - failure.time) <= WINDOW)
    const forMail = MAIL_QUERIES.has(queryType)
    const known = failures.find((failure) => failure.label === name.label)
    if (known) known.unlikely &&= !forMail
    else failures.push({ ...name, time, unlikely: !forMail && isUnlikely(name.label) })
    state.failures = failures.slice(-MAX_REMEMBERED)

    const unlikely = state.failures.filter((failure) => failure.unlikely)
    const failed = state.failures.length
    if (unlikely.length < MIN_NAMES || unlikely.length < failed * MIN_SHARE) return undefined

    state.failures = []
    state.reportedAt = time
    const times = unlikely.map((failure) => failure.time)
    const minutes = Math.max(1, Math.ceil((Math.max(...times) - Math.min(...times)) / 60_000))
    const examples = unlikely.slice(0, EXAMPLES).map((failure) => failure.domain)
    return {
      threat: 'DGA',
      // The names change daily, so the incident is the machine's.
      adversary: `DGA on ${client}`,
      events: unlikely.length,
      why: msg(
        'Within {minutes} min, {client} looked up {names} random-looking domains that do not exist, such as {example}. Malware does this to find its controller.',
        { minutes, client, names: unlikely.length, example: examples[0] ?? name.domain },
      ),
      facts: { unlikely_names: unlikely.length, failed_names: failed, minutes, examples },
    }
  },
}

function isUnlikely(label: string): boolean {
  return (
    label.length >= MIN_LENGTH && !label.startsWith('xn--') && wordLikeness(label) < MAX_LIKENESS
  )
}

/**
 * The label that someone would have to register. Deeper names are left out: they are search-suffix
 * misses, block-list lookups and CDN hosts, and say nothing of whether the domain exists.
 */
function registered(destination: string): Pick<Failure, 'label' | 'domain'> | undefined {
  const domain = destination.replace(/^www\./, '')
  const dot = domain.indexOf('.')
  const suffix = domain.slice(dot + 1)
  if (dot < 1 || OFFICE_SUFFIXES.has(suffix)) return undefined
  const name = { label: domain.slice(0, dot), domain }
  if (DYNAMIC_DNS.has(suffix) || RESERVED_SUFFIXES.has(suffix)) return name
  const { isIcann, publicSuffix } = parse(domain, { extractHostname: false })
  return isIcann && publicSuffix === suffix && !suffix.endsWith('.arpa') ? name : undefined
}
