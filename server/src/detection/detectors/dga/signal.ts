import { msg, plural, type Message } from '../../../../../src/contract/i18n/message.ts'
import { MINUTE } from '../../../../../src/contract/rules/wall-clock.ts'
import { INCIDENT_SCORE, type Reason, type Signal } from '../../signals/signal.ts'
import { controllersOf, duringGroup, medianGap } from './controllers.ts'
import type { Domain } from './domains.ts'
import { strengthOf, type Group } from './groups.ts'
import { looksRandom, type Pattern } from './shapes.ts'

export interface Suspect {
  machineId: string
  group: Group
  /** How many of its domains failed. */
  failed: number
  /** Of how many the log does not say. */
  unknown: number
  /** How many it asked about as a mail server does. */
  forMail: number
}

const EXAMPLES = 5
const MOST_NAMED = 10
const MOST_SELECTED = 1000
const MOST_POINTS = 90
const MAIL_SERVER_DOMAINS = 20
/** Far more domains than a person visits in two days. */
const CRAWLER_DOMAINS = 6000

/** Random names may be held together best by their length or their suffix. */
function patternOf({ shape, members }: Group): Pattern {
  const isRandom = members.filter(looksRandom).length > 0.75 * members.length
  return isRandom && shape.pattern !== 'variations' ? 'random' : shape.pattern
}

function behaviour(group: Group, values: Record<string, string | number>): Message {
  if (group.members[0]?.result !== 'failed') {
    return msg(
      'Within {minutes} min, {client} looked up {names} little-known domains of one pattern, such as {example}. Malware does this to find its controller. The log does not say whether they exist.',
      values,
    )
  }
  return patternOf(group) === 'random'
    ? msg(
        'Within {minutes} min, {client} looked up {names} random-looking domains that do not exist, such as {example}. Malware does this to find its controller.',
        values,
      )
    : msg(
        'Within {minutes} min, {client} looked up {names} domains of one pattern that do not exist, such as {example}. Malware does this to find its controller.',
        values,
      )
}

/** Only their failure, or a run of little else, would tell a generator from a list being checked. */
function isCrawling({ group: { members, share }, unknown }: Suspect): boolean {
  return (
    members[0]?.result === 'unknown' &&
    unknown >= Math.max(CRAWLER_DOMAINS, 10 * members.length) &&
    share < 2 / 3
  )
}

const LIKE_REAL_NAMES: Pattern[] = ['words', 'alike']

function context(suspect: Suspect, resolved: Domain[], controllers: string[]): Reason[] {
  const { group, forMail } = suspect
  const { shape, members } = group
  const reasons: Reason[] = []
  const alive = duringGroup(group, resolved).filter((one) => one.isBare && shape.fits(one))
  const isBrowsing =
    LIKE_REAL_NAMES.includes(patternOf(group)) && alive.length > 1.5 * members.length
  if (isBrowsing) {
    const text = msg('Most names like them did resolve, as when a program checks old links.')
    reasons.push({ points: -30, text })
  }
  if (controllers.length > 0) {
    const text = plural(
      controllers.length,
      {
        one: 'One name of the same pattern did resolve, and is probably the controller: {names}.',
        other:
          '# names of the same pattern did resolve, and may be controllers or sinkholes. They include {names}.',
      },
      { names: controllers.slice(0, EXAMPLES).join(', ') },
    )
    reasons.push({ points: isBrowsing ? 0 : 10, text })
  }
  if (forMail >= Math.max(MAIL_SERVER_DOMAINS, members.length)) {
    const text = msg(
      'The machine checks many domains as a mail server does, and spam has such names.',
    )
    reasons.push({ points: -25, text })
  } else if (isCrawling(suspect)) {
    const text = msg(
      'They are mixed in with thousands of other domains, as when a program goes through a list.',
    )
    reasons.push({ points: -25, text })
  }
  return reasons
}

export function signalOf(suspect: Suspect, resolved: Domain[]): Signal {
  const { machineId, group, failed } = suspect
  const { members } = group
  const found = controllersOf(group, resolved)
  const controllers = found.map(({ name }) => name)
  const names = members.map(({ name }) => name)
  const all = [...members, ...found]
  const first = all.reduce((least, domain) => Math.min(least, domain.first), Infinity)
  const { last, client } = all.reduce((one, other) => (other.last > one.last ? other : one))
  const minutes = Math.max(1, Math.ceil((last - first) / MINUTE))
  const strength = strengthOf(group)
  const points = INCIDENT_SCORE * Math.min(strength, 1) + 10 * Math.log2(Math.max(strength, 1))
  // An ordinary name that fits by chance is likeliest at either end.
  const examples = names.slice((names.length - EXAMPLES) >> 1).slice(0, EXAMPLES)
  const values = { minutes, client, names: names.length, example: examples[0] ?? '' }
  return {
    detector: 'dga',
    threat: 'DGA',
    machineId,
    // The names change daily, so the incident is the machine's.
    adversary: `DGA on ${client}`,
    client,
    first,
    last,
    selection: { targets: [...controllers, ...names].slice(0, MOST_SELECTED) },
    reasons: [
      { points: Math.min(MOST_POINTS, Math.floor(points)), text: behaviour(group, values) },
      ...context(suspect, resolved, controllers),
    ],
    facts: {
      generated_names: names.length,
      failed_names: failed,
      minutes,
      examples,
      resolved_names: controllers.slice(0, MOST_NAMED),
      pattern: patternOf(group),
      suffixes: [...new Set(members.map(({ suffix }) => suffix))].slice(0, MOST_NAMED),
      seconds_apart: Math.round(medianGap(members) / 100) / 10,
    },
  }
}
