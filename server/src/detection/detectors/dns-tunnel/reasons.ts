import { msg, plural } from '../../../../../src/contract/i18n/message.ts'
import type { Reason } from '../../signals/signal.ts'
import type { Content } from './content.ts'
import type { Sender } from './senders.ts'

const STREAM = { maxGapMs: 10_000, minNames: 50 }
/** More than a random host name or a session's id holds. */
const FULL_NAME_BYTES = 24
const BULK_BYTES = 8192
/** On this many machines, and this share of all, it is sooner a product than an infection. */
const FLEET = 4
const FLEET_SHARE = 0.2

export const bytesOf = ({ names }: Sender, { bytesPerName }: Content): number =>
  Math.round(names * bytesPerName)

export const minutesOf = ({ first, last }: Sender): number =>
  Math.max(1, Math.ceil((last - first) / 60_000))

function longestStream(times: number[]): number {
  let longest = 0
  let run = 0
  times.forEach((time, index) => {
    run = time - (times[index - 1] ?? time) < STREAM.maxGapMs ? run + 1 : 1
    longest = Math.max(longest, run)
  })
  return longest
}

/** Each doubling of the information adds the same, and no amount opens an incident by itself. */
function information(sender: Sender, content: Content): Reason {
  const { client, names, zone: domain } = sender
  const bytes = bytesOf(sender, content)
  return {
    points: Math.round(Math.max(0, Math.min(65, 10 * Math.log2(bytes / 64)))),
    text: msg(
      'Within {minutes} min, {client} looked up {names} different names under {domain} that carry {bytes} bytes of information. This looks like a DNS tunnel.',
      { minutes: minutesOf(sender), client, names, domain, bytes },
    ),
  }
}

function signsOfTunnel(sender: Sender, content: Content): (Reason | false)[] {
  const stream = longestStream(sender.times)
  return [
    sender.forData >= sender.names / 2 && {
      points: 30,
      text: msg('It asked for records that can carry data back: {types}.', {
        types: sender.queryTypes.join(', '),
      }),
    },
    stream >= STREAM.minNames && {
      points: 20,
      text: msg('It sent {count} new names without a pause.', { count: stream }),
    },
    content.bytesPerName >= FULL_NAME_BYTES && {
      points: 15,
      text: msg('Each name holds more than a host name needs.'),
    },
    content.binary >= 0.2 && {
      points: 15,
      text: msg('The names have characters that no host name may have.'),
    },
    isLeak(sender, content) && {
      points: 15,
      text: msg('Kilobytes went out in names cut into several labels, with no connection to any.'),
    },
    isChunked(content) && { points: 15, text: msg('The names are numbered in order.') },
  ]
}

/** A measurement sends many names too, but its id is one label. Full names count already. */
const isLeak = (sender: Sender, content: Content): boolean =>
  bytesOf(sender, content) >= BULK_BYTES &&
  content.bytesPerName < FULL_NAME_BYTES &&
  content.split >= 0.7 &&
  sender.visited === 0

/** Hosts are numbered too, but their names hold little else. */
const isChunked = ({ numbered, bytesPerName }: Content): boolean =>
  numbered >= 0.5 && bytesPerName >= 8

function signsOfLookUps(sender: Sender, content: Content): (Reason | false)[] {
  const missing = sender.missing / sender.names
  const isKeyed = content.keys >= 0.7 && !isChunked(content)
  return [
    isKeyed && {
      points: -65,
      text: msg('The names are digests, addresses or service labels, as in look-ups in a list.'),
    },
    !isKeyed && content.words >= 0.6 && { points: -55, text: msg('The names are made of words.') },
    missing >= 0.3 && {
      // A server that only receives may deny every name. A list has some and lacks others.
      points: missing > 0.97 ? -10 : -25,
      text: msg('{count} of the names do not exist.', { count: sender.missing }),
    },
    sender.repeated >= sender.names / 2 && {
      points: -30,
      text: msg('It asked for the same names again later, which a tunnel has no use for.'),
    },
    sender.visited >= sender.names / 4 && {
      points: -60,
      text: msg('It went on to connect to the hosts that it looked up.'),
    },
  ]
}

export function behaviourOf(sender: Sender, content: Content): Reason[] {
  return [
    information(sender, content),
    ...signsOfTunnel(sender, content),
    ...signsOfLookUps(sender, content),
  ].filter((reason) => reason !== false)
}

/** Only a domain's owner receives what is sent to it, so a well-known one is a poor channel. */
export function contextOf(sender: Sender, popularity: number, earlierUsers: number): Reason[] {
  const { senders } = sender
  const isFleet = senders >= FLEET && senders >= sender.machines * FLEET_SHARE
  const users = Math.max(sender.users, earlierUsers)
  return [
    popularity > 0 && {
      points: -Math.round(45 + 55 * popularity),
      text: msg('The domain is well known.'),
    },
    senders > 1 && {
      points: -Math.round(
        isFleet ? 35 + 15 * Math.log2(senders) : Math.min(25, 10 * (senders - 1)),
      ),
      text: plural(senders - 1, {
        one: '# other machine sends new names to this domain too.',
        other: '# other machines send new names to this domain too.',
      }),
    },
    !isFleet &&
      users - senders >= FLEET && {
        points: -30,
        text: msg('{count} machines in the company look up this domain.', { count: users }),
      },
  ].filter((reason) => reason !== false)
}
