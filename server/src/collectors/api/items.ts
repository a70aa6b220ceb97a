import { msg } from '../../../../src/core/i18n/message.ts'
import { RECORD_TYPE } from '../../dns/header.ts'
import { canonicalHost } from '../../formats/canonical.ts'
import type { NetworkEvent } from '../../ingest/event.ts'
import { isRecord } from '../read-json.ts'
import {
  ADDRESS,
  HOST,
  NAME,
  TEXT,
  textKind,
  wholeNumberKind,
  type Fields,
  type Kind,
} from './fields.ts'

const MAX_URL_LENGTH = 8192
const MAX_ANSWERS = 100
const TYPE_NAMES = new Map(Object.entries(RECORD_TYPE).map(([name, type]) => [String(type), name]))
const RESPONSE_CODES = ['NOERROR', 'FORMERR', 'SERVFAIL', 'NXDOMAIN', 'NOTIMP', 'REFUSED']
const TARGET_TYPES = ['A', 'AAAA', 'CNAME']
const PROTOCOLS = new Map([
  ['1', 'icmp'],
  ['6', 'tcp'],
  ['17', 'udp'],
])

const PORT = wholeNumberKind(65_535)
const STATUS = wholeNumberKind(999)
const BYTES = wholeNumberKind(Number.MAX_SAFE_INTEGER)

const ACTION = textKind<NetworkEvent['action']>(msg('allowed or blocked'), (text) => {
  if (/^(allow(ed)?|accept(ed)?|pass(ed)?|permit(ted)?)$/i.test(text)) return 'allowed'
  return /^(block(ed)?|deny|denied|drop(ped)?|reject(ed)?)$/i.test(text) ? 'blocked' : undefined
})

/** A tunnel is logged as a bare host and port. */
const WEB_ADDRESS = textKind(msg('a URL, or a host and port'), (text) => {
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(text)
  const whole = hasScheme ? text : `http://${text}`
  if (text.length > MAX_URL_LENGTH || !URL.canParse(whole)) return undefined
  const { protocol, host, hostname, port, pathname, search } = new URL(whole)
  const destination = canonicalHost(hostname)
  if (!destination) return undefined
  const url =
    hasScheme || text.includes('/') ? `${protocol}//${host}${pathname}${search}` : undefined
  return { destination, destinationPort: port ? Number(port) : undefined, url }
})

function typeName(type: string | undefined): string | undefined {
  return type && (TYPE_NAMES.get(type) ?? type.toUpperCase())
}

/** The address or name that an answer leads to. Records such as TXT lead to none. */
function targetOf(answer: unknown): string | undefined {
  if (!isRecord(answer)) return HOST.read(answer)
  const type = typeName(TEXT.read(answer.type)) ?? 'A'
  return TARGET_TYPES.includes(type) ? HOST.read(answer.data) : undefined
}

const ANSWERS: Kind<string[]> = {
  expected: msg('an array'),
  read: (value) =>
    Array.isArray(value)
      ? value.slice(0, MAX_ANSWERS).flatMap((answer) => targetOf(answer) ?? [])
      : undefined,
}

/** Reads what an item has besides its time and client. */
export type ItemReader = (fields: Fields) => Omit<NetworkEvent, 'time' | 'client' | 'source'>

export const readQuery: ItemReader = (fields) => ({
  destination: fields.required('name', NAME),
  queryType: typeName(fields.optional('type', TEXT)),
})

export const readPacket: ItemReader = (fields) => {
  const code = fields.optional('response_code', TEXT)?.toUpperCase()
  return {
    destination: fields.required('question.name', NAME),
    queryType: typeName(fields.optional('question.type', TEXT)),
    responseCode: RESPONSE_CODES[Number(code)] ?? code,
    answers: fields.optional('answers', ANSWERS),
  }
}

export const readRequest: ItemReader = (fields) => ({
  ...fields.required('url', WEB_ADDRESS),
  destinationAddress: fields.optional('destination_ip', ADDRESS),
  method: fields.optional('method', TEXT)?.toUpperCase(),
  status: fields.optional('status', STATUS),
  ...readOutcome(fields),
})

export const readConnection: ItemReader = (fields) => {
  const address = fields.required('destination_ip', ADDRESS)
  const name = fields.optional('destination_name', NAME)
  const protocol = fields.optional('protocol', TEXT)?.toLowerCase()
  return {
    destination: name ?? address,
    destinationAddress: name && address,
    destinationPort: fields.optional('destination_port', PORT),
    protocol: protocol && (PROTOCOLS.get(protocol) ?? protocol),
    ...readOutcome(fields),
  }
}

function readOutcome(fields: Fields): Pick<NetworkEvent, 'action' | 'bytes' | 'user'> {
  return {
    action: fields.optional('action', ACTION),
    bytes: fields.optional('bytes', BYTES),
    user: fields.optional('user', TEXT),
  }
}
