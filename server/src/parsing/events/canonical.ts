import { isIPv6 } from 'node:net'
import { domainToASCII } from 'node:url'
import ipaddr from 'ipaddr.js'
import { MAX_DESTINATION_LENGTH } from './storable.ts'

const MAX_NAME_LENGTH = 253
const NINE = 0x39
const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
const IPV4 = new RegExp(String.raw`^${OCTET}(?:\.${OCTET}){3}$`)
// Wider than a host name: DNS carries any byte, and tunnels use that.
const NAME = /^[!-\-/-~]{1,252}(?:\.[!-\-/-~]{1,252})*$/
const HOST_NAME = /^[a-z\d_-]+(?:\.[a-z\d_-]+)*$/
const NOT_PLAIN = /[^ -[\]-~]/
/** A zone file's \DDD and \., Zeek's and Suricata's \xHH, or bytes that were not escaped. */
const ODD_BYTES = /\\(?:([01]\d\d|2[0-4]\d|25[0-5])|x([\da-f]{2})|(\D))|\\|[^!-~]+/gi
const FREE_TEXT = /(?<!\\) |[\0\t\r\n]|\p{Cs}/u
const ESCAPE = /\\\d{3}/g

/** How each byte of a label is written. An escaped dot cannot pass for the end of its label. */
const SPELLINGS = Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte)
  const isOdd = byte <= 0x20 || byte >= 0x7f || character === '.' || character === '\\'
  return isOdd ? `\\${String(byte).padStart(3, '0')}` : character.toLowerCase()
})

/** A label's bytes in lower case, with the odd ones as \DDD. */
export function spellLabel(bytes: Iterable<number>): string {
  return Array.from(bytes, (byte) => SPELLINGS[byte]).join('')
}

function respell(written: string, decimal?: string, hex?: string, quoted?: string): string {
  if (decimal) return spellLabel([Number(decimal)])
  return spellLabel(hex ? [parseInt(hex, 16)] : Buffer.from(quoted ?? written))
}

function asciiName(text: string): string {
  if (!NOT_PLAIN.test(text)) return text.toLowerCase()
  const international = text.includes('\\') ? '' : domainToASCII(text)
  if (international || FREE_TEXT.test(text)) return international
  return text.replace(ODD_BYTES, respell).toLowerCase()
}

/** Escapes can make a name too long to store. Its last labels say whose it is, so they are kept. */
export function storableName(name: string): string {
  if (name.length <= MAX_DESTINATION_LENGTH) return name || '.'
  return name.slice(name.indexOf('.', name.length - MAX_DESTINATION_LENGTH - 1) + 1)
}

/**
 * A DNS name in lower case and punycode, without its final dot. The root is ".". A byte that no
 * host name has is written \DDD, however the source wrote it.
 */
export function canonicalName(text: string): string | undefined {
  // Most names are canonical already.
  if (text.length <= MAX_NAME_LENGTH && HOST_NAME.test(text)) return text
  if (text === '.') return text
  if (text.length > MAX_NAME_LENGTH * 4) return undefined
  const ascii = asciiName(text)
  const name = ascii.endsWith('.') ? ascii.slice(0, -1) : ascii
  if (!NAME.test(name)) return undefined
  if (name.length <= MAX_NAME_LENGTH) return name
  return name.replace(ESCAPE, '?').length <= MAX_NAME_LENGTH ? storableName(name) : undefined
}

/** For a field that holds a name as it was sent, where a space is one more byte and not free text. */
export function escapeBlanks(name: string): string {
  if (!/[ \0\t\r\n]/.test(name)) return name
  return name.replace(/(?<!\\) |[\0\t\r\n]/g, (blank) => spellLabel([blank.charCodeAt(0)]))
}

/** Dotted IPv4, or IPv6 as RFC 5952 writes it. An IPv4-mapped address becomes IPv4. */
export function canonicalAddress(text: string): string | undefined {
  if (IPV4.test(text)) return text
  if (!text.includes(':')) return undefined
  const bare = text.replace(/^\[(.*)\]$/, '$1').split('%', 1)[0] ?? ''
  if (!isIPv6(bare) || !ipaddr.IPv6.isValid(bare)) return undefined
  const address = ipaddr.IPv6.parse(bare)
  return address.isIPv4MappedAddress()
    ? address.toIPv4Address().toString()
    : address.toRFC5952String()
}

/** An address if the text is one, else a name. */
export function canonicalHost(text: string): string | undefined {
  return canonicalAddress(text) ?? canonicalName(text)
}

/** Whether a canonical host is an address. Most names are told by their last character. */
export function isAddress(host: string): boolean {
  if (host.charCodeAt(host.length - 1) <= NINE && IPV4.test(host)) return true
  return host.includes(':') && isIPv6(host)
}
