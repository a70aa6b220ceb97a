import { msg } from '../../../../src/contract/i18n/message.ts'
import { RECORD_TYPE } from '../../parsing/events/dns-header.ts'
import { parseServiceBinding } from '../../parsing/dns/service-binding.ts'
import { canonicalHost } from '../../parsing/events/canonical.ts'
import { markRefused, sideOfDirection, type Perimeter } from '../../parsing/events/perimeter.ts'
import { protocolName } from '../../parsing/events/protocols.ts'
import { responseCodeOf } from '../../parsing/events/response-code.ts'
import { CONNECTION_OUTCOMES, type NetworkEvent } from '../../parsing/events/event.ts'
import { isObject } from '../../parsing/files/is-object.ts'
import {
  ADDRESS,
  HOST,
  NAME,
  SECONDS,
  TEXT,
  textKind,
  wholeNumberKind,
  type Fields,
  type Kind,
} from './fields.ts'

const MAX_URL_LENGTH = 8192
const MAX_ANSWERS = 256
const MAX_RECORD_LENGTH = 8192
const TYPE_NAMES = new Map(Object.entries(RECORD_TYPE).map(([name, type]) => [String(type), name]))
const TARGET_TYPES = ['A', 'AAAA', 'CNAME', 'DNAME']
const SERVICE_TYPES = ['HTTPS', 'SVCB']

const PORT = wholeNumberKind(65_535)
const STATUS = wholeNumberKind(999)
const BYTES = wholeNumberKind(Number.MAX_SAFE_INTEGER)

const ACTION = textKind<NetworkEvent['action']>(msg('allowed or blocked'), (text) => {
  if (/^(allow(ed)?|accept(ed)?|pass(ed)?|permit(ted)?)$/i.test(text)) return 'allowed'
  return /^(block(ed)?|deny|denied|drop(ped)?|reject(ed)?)$/i.test(text) ? 'blocked' : undefined
})

const OUTCOME = textKind(msg('established, refused or unanswered'), (text) =>
  CONNECTION_OUTCOMES.find((outcome) => outcome === text.toLowerCase()),
)

/** A tunnel is logged as a bare host and port. */
const WEB_ADDRESS = textKind(msg('a URL, or a host and port'), (text) => {
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(text)
  const whole = hasScheme ? text : `http://${text}`
  const parsed = text.length <= MAX_URL_LENGTH && URL.parse(whole)
  if (!parsed) return undefined
  const { protocol, host, hostname, port, pathname, search } = parsed
  const destination = canonicalHost(hostname)
  if (!destination) return undefined
  const url =
    hasScheme || text.includes('/') ? `${protocol}//${host}${pathname}${search}` : undefined
  return { destination, destinationPort: port ? Number(port) : undefined, url }
})

function typeName(type: string | undefined): string | undefined {
  return type && (TYPE_NAMES.get(type) ?? type.toUpperCase())
}

/** The addresses or names that an answer leads to. Records such as TXT lead to none. */
function targetsOf(answer: unknown): string[] {
  const { type: written, data } = isObject(answer) ? answer : { type: 'A', data: answer }
  const type = typeName(TEXT.read(written)) ?? 'A'
  if (SERVICE_TYPES.includes(type) && typeof data === 'string') {
    return parseServiceBinding(data.slice(0, MAX_RECORD_LENGTH))
  }
  const target = TARGET_TYPES.includes(type) && HOST.read(data)
  return target ? [target] : []
}

const ANSWERS: Kind<string[]> = {
  expected: msg('an array'),
  read: (value) =>
    Array.isArray(value)
      ? value.slice(0, MAX_ANSWERS).flatMap(targetsOf).slice(0, MAX_ANSWERS)
      : undefined,
}

/** Fills in what an item has besides its time and client. Spreading would cost more than parsing. */
export type ItemReader = (fields: Fields, event: NetworkEvent, perimeter: Perimeter) => void

export const readQuery: ItemReader = (fields, event) => {
  event.destination = fields.required('name', NAME)
  event.queryType = typeName(fields.optional('type', TEXT))
}

export const readPacket: ItemReader = (fields, event) => {
  const code = fields.optional('response_code', TEXT)?.toUpperCase()
  event.destination = fields.required(['question', 'name'], NAME)
  event.queryType = typeName(fields.optional(['question', 'type'], TEXT))
  event.responseCode = code && (responseCodeOf(code) ?? code)
  if (!fields.problem && event.responseCode === 'REFUSED') markRefused(event)
  event.answers = fields.optional('answers', ANSWERS)
}

export const readRequest: ItemReader = (fields, event) => {
  Object.assign(event, fields.required('url', WEB_ADDRESS))
  event.destinationAddress = fields.optional('destination_ip', ADDRESS)
  event.method = fields.optional('method', TEXT)?.toUpperCase()
  event.status = fields.optional('status', STATUS)
  readOutcome(fields, event)
}

export const readConnection: ItemReader = (fields, event, perimeter) => {
  const address = fields.required('destination_ip', ADDRESS)
  const name = fields.optional('destination_name', NAME)
  const protocol = fields.optional('protocol', TEXT)
  event.destination = name ?? address
  event.destinationAddress = name && address
  event.destinationPort = fields.optional('destination_port', PORT)
  event.protocol = protocol && protocolName(protocol)
  readOutcome(fields, event)
  if (fields.problem) return
  perimeter.observe(event, {
    from: sideOfDirection(fields.hint('direction')),
    ingress: fields.hint('interface'),
  })
}

function readOutcome(fields: Fields, event: NetworkEvent): void {
  event.action = fields.optional('action', ACTION)
  event.outcome = fields.ifReadable('outcome', OUTCOME)
  event.duration = fields.ifReadable('duration', SECONDS)
  event.bytesSent = fields.ifReadable('bytes_sent', BYTES)
  event.bytesReceived = fields.ifReadable('bytes_received', BYTES)
  const bothWays = (event.bytesSent ?? 0) + (event.bytesReceived ?? 0)
  event.bytes = fields.optional('bytes', BYTES) ?? (BYTES.read(bothWays) || undefined)
  event.user = fields.optional('user', TEXT)
}
