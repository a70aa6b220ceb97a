import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import type { DataSource } from '../../../../src/contract/rules/data-sources.ts'
import type { NetworkEvent } from '../events/event.ts'
import { canonicalAddress, canonicalHost } from '../events/canonical.ts'
import { canonicalMac } from '../events/mac.ts'
import type { Outcome, ParserContext } from './log-format.ts'
import { OUTSIDE_NAT, type NatSource } from './nat-sides.ts'
import type { Crossing } from '../events/perimeter.ts'
import { protocolName } from '../events/protocols.ts'
import { numberOf } from '../files/number.ts'
import { excerpt } from '../files/tally.ts'

const MAX_URL_LENGTH = 2048
const MAX_TEXT_LENGTH = 255
const END_OF_TIME = Date.UTC(10_000, 0)
const SCHEME = /^[a-z][a-z\d+.-]*:\/\//i
const UNSET = /^(?:-|none|n\/a|)$/i
const UNSTORABLE = /[\0\uD800-\uDFFF]/
const BLOCKING = /den[iy]|drop|block|reject|(?<!-)reset/i

export const MALFORMED_RECORD: Message = msg('The record is cut short or malformed.')

/** What a proxy or a firewall wrote, as text. */
export interface ContactFields extends Crossing, NatSource {
  time: number | undefined
  client: string | undefined
  clientName?: string
  clientMac?: string
  /** The destination's name, where the device knows it. */
  host?: string
  address?: string
  /** Whole, without its scheme, or only the path on `host`. */
  url?: string
  port?: string
  protocol?: string
  action?: NetworkEvent['action']
  method?: string
  status?: string
  /** In both directions, from a device that does not count each. */
  bytes?: number
  bytesSent?: string | number
  bytesReceived?: string | number
  /** In seconds. */
  duration?: string | number
  outcome?: NetworkEvent['outcome']
  user?: string
}

export function actionOf(word: string | undefined): NetworkEvent['action'] {
  if (!word) return undefined
  return BLOCKING.test(word) ? 'blocked' : 'allowed'
}

function setText(text: string | undefined): string | undefined {
  return text === undefined || UNSET.test(text) ? undefined : text
}

/** The store takes neither a NUL nor half a surrogate pair, which cutting a text can leave. */
function storedText(text: string | undefined, length: number): string | undefined {
  if (text === undefined) return undefined
  if (text.length <= length && !UNSTORABLE.test(text)) return setText(text)
  return setText(text.replaceAll('\0', ''))?.slice(0, length).toWellFormed()
}

function urlOf({ url, host, address }: ContactFields): URL | undefined {
  const text = setText(url)
  if (!text) return undefined
  const whole = text.startsWith('/') ? (setText(host) ?? address ?? '') + text : text
  const absolute = SCHEME.test(whole) ? whole : `http://${whole}`
  try {
    return new URL(absolute)
  } catch {
    return undefined
  }
}

function inRange(text: string | number | undefined, highest: number): number | undefined {
  const value = numberOf(text)
  return Number.isInteger(value) && value > 0 && value <= highest ? value : undefined
}

/** Zero is a measurement too. */
function amount(value: string | number | undefined): number | undefined {
  if (value === undefined || value === '') return undefined
  const number = numberOf(value)
  return number >= 0 && number <= Number.MAX_SAFE_INTEGER ? number : undefined
}

function wholeAmount(value: string | number | undefined): number | undefined {
  const number = amount(value)
  return Number.isInteger(number) ? number : undefined
}

/** Checks a proxy's or a firewall's record, and gives its event or what is wrong. */
export function contact(source: DataSource, fields: ContactFields): NetworkEvent | Message {
  const { time, client: clientText = '', method } = fields
  if (time === undefined) return msg('The line has no time that can be read.')
  if (!(time >= 0 && time < END_OF_TIME)) {
    return msg('The date or time on this line does not exist.')
  }
  const client = canonicalAddress(clientText)
  if (!client) return msg('"{value}" is not an IP address.', { value: excerpt(clientText) })

  const url = urlOf(fields)
  const address = canonicalAddress(fields.address ?? '')
  const name = url?.hostname ?? setText(fields.host)
  const destination = (name && canonicalHost(name)) || address
  if (!destination) {
    const value = excerpt(name ?? fields.url ?? fields.address ?? '')
    return msg('"{value}" is not a destination that can be read.', { value })
  }

  const protocol = storedText(fields.protocol, 16)
  // A tunnel's "URL" is only a host and a port.
  const hasUrl = url && method?.toUpperCase() !== 'CONNECT'
  const bytesSent = wholeAmount(fields.bytesSent)
  const bytesReceived = wholeAmount(fields.bytesReceived)
  return {
    time,
    source,
    client,
    destination,
    clientName: storedText(fields.clientName, MAX_TEXT_LENGTH),
    clientMac: canonicalMac(fields.clientMac),
    destinationAddress: address === destination ? undefined : address,
    destinationPort: inRange(fields.port ?? url?.port, 65_535),
    protocol: protocol && protocolName(protocol),
    action: fields.action,
    url: hasUrl
      ? `${url.protocol}//${url.host}${url.pathname}${url.search}`.slice(0, MAX_URL_LENGTH)
      : undefined,
    method: storedText(method?.toUpperCase(), 16),
    status: inRange(fields.status, 999),
    bytes: inRange(
      fields.bytes ?? (bytesSent ?? 0) + (bytesReceived ?? 0),
      Number.MAX_SAFE_INTEGER,
    ),
    bytesSent,
    bytesReceived,
    duration: amount(fields.duration),
    outcome: fields.outcome,
    user: storedText(fields.user, MAX_TEXT_LENGTH),
    inbound: undefined,
  }
}

export function emitContact(
  { emit, perimeter, nat }: ParserContext,
  source: DataSource,
  fields: ContactFields,
): Outcome {
  const event = contact(source, fields)
  if ('id' in event) return event
  if (nat.isOuter(event, fields)) return OUTSIDE_NAT
  // A proxy's clients are its users, wherever they are.
  if (source === 'firewall-log' || fields.from) perimeter.observe(event, fields)
  emit(event)
  return event
}
