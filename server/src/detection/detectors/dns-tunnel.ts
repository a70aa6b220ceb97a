import { createHash } from 'node:crypto'
import { msg } from '../../../../src/core/i18n/message.ts'
import { DAY, HOUR } from '../../../../src/core/rules/wall-clock.ts'
import type { Detector } from '../detector.ts'
import { readEncodedName } from '../names/encoded-name.ts'

const WINDOW = 2 * HOUR
const MIN_NAMES = 50
/** Delivery networks give hosts one random label, so such names must be many more. */
const MIN_HOST_LIKE_NAMES = 200
const ONE_LABEL = 63
const HOST_QUERIES = new Set(['A', 'AAAA', 'HTTPS', 'SVCB'])
/** A domain that gets data from more machines than this is a vendor's service. */
const MAX_SENDERS = 3
const SENDERS_KEPT_FOR = 7 * DAY
const PAUSE_AFTER_FINDING = HOUR / 4

interface Run {
  since: number
  /** A short hash of each distinct name. */
  names: string[]
  characters: number
  /** Names that are too long for a host's, or ask for something other than an address. */
  telling: number
}

interface Sender {
  client: string
  lastAt: number
  lastName?: string
  run?: Run
  reportedAt?: number
}

/** Many different names under one domain, each carrying encoded data. */
export const detector: Detector<{ senders: Sender[] }> = {
  name: 'dns-tunnel',
  version: 1,

  keyOf: ({ source, destination }) =>
    source.startsWith('dns-') ? readEncodedName(destination)?.domain : undefined,

  start: () => ({ senders: [] }),

  observe(state, { destination, client, time, queryType = 'A' }) {
    const sender = state.senders.find((known) => known.client === client) ?? {
      client,
      lastAt: time,
    }
    sender.lastAt = Math.max(sender.lastAt, time)
    const others = state.senders
      .filter((known) => known !== sender && time - known.lastAt <= SENDERS_KEPT_FOR)
      .slice(-MAX_SENDERS)
    state.senders = [...others, sender]
    if (others.length >= MAX_SENDERS) return undefined
    if (Math.abs(time - (sender.reportedAt ?? -Infinity)) < PAUSE_AFTER_FINDING) return undefined

    const encoded = readEncodedName(destination, sender.lastName)
    sender.lastName = destination
    if (!encoded) return undefined
    const run = runAt(sender, time)
    const hash = createHash('sha256').update(destination).digest('base64').slice(0, 6)
    if (run.names.includes(hash)) return undefined
    run.names.push(hash)
    run.characters += encoded.characters
    if (encoded.characters > ONE_LABEL || !HOST_QUERIES.has(queryType)) run.telling += 1
    if (run.telling < MIN_NAMES && run.names.length < MIN_HOST_LIKE_NAMES) return undefined

    delete sender.run
    sender.reportedAt = time
    const { domain } = encoded
    const { characters } = run
    const names = run.names.length
    const minutes = Math.max(1, Math.ceil(Math.abs(time - run.since) / 60_000))
    return {
      threat: 'C2C',
      adversary: domain,
      events: names,
      why: msg(
        'Within {minutes} min, {client} looked up {names} different names under {domain} that carry {characters} characters of encoded data. This looks like a DNS tunnel.',
        { minutes, client, names, domain, characters },
      ),
      facts: { names, characters, minutes, machines: others.length + 1, examples: [destination] },
    }
  },
}

function runAt(sender: Sender, time: number): Run {
  if (!sender.run || Math.abs(time - sender.run.since) > WINDOW) {
    sender.run = { since: time, names: [], characters: 0, telling: 0 }
  }
  return sender.run
}
