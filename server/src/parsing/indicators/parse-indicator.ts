import ipaddr from 'ipaddr.js'
import { getPublicSuffix } from 'tldts'
import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import type { ContactType } from '../../../../src/contract/rules/threats.ts'
import { canonicalAddress, canonicalName } from '../events/canonical.ts'
import { scopeOf } from '../events/private-address.ts'
import { excerpt } from '../files/tally.ts'
import { addressOfUrl, canonicalUrl } from './canonical-url.ts'
import type { Indicator } from './indicator.ts'

const DOMAIN = /^(?:[\w-]{1,63}\.)*[a-z][a-z\d-]{1,62}$/
const NETWORK = /^([\da-f.:]+)\/(\d{1,3})$/i
const WITH_PORT = /^(\[[^\]]+\]|[^:]+):(\d{1,5})$/
const SINKS = /^(?:0\.0\.0\.0|127\.[\d.]+|::1?|255\.255\.255\.255)$/
// None of these is a top-level domain.
const FILE_NAME =
  /^[^/:]+\.(?:exe|dll|sys|scr|msi|lnk|bat|cmd|ps1|vb[se]|jse?|wsf|hta|jar|apk|elf|bin|dat|tmp|log|txt|ini|cfg|conf|json|xml|csv|pdf|rtf|(?:doc|xls|ppt)[xmb]?|html?|php|aspx?|jsp|rar|7z|gz|tgz|tar|iso|img|vhdx?|dmg|png|jpe?g|gif|svg|eml|chm)$/i
export const FILE_HASH = /^[\da-f]{32,128}$/i
const SCHEME_PORTS: Record<string, number[]> = { http: [80], https: [443], ftp: [21] }
const MAX_LENGTH = 4096
// Converting it to punycode would take quadratic time.
const LONG_HOST = /^(?:[a-z]+:)?\/*[^/?#]{300}/i
const WIDEST_PREFIX = { ipv4: 8, ipv6: 16 }
// Private suffixes count too: github.io or duckdns.org would condemn everyone hosted under it.
const SUFFIX_OPTIONS = { allowPrivateDomains: true, extractHostname: false, detectIp: false }

/** Undoes the ways in which reports make an indicator unclickable. */
export function refang(text: string): string {
  return text
    .replace(/[\u200B-\u200D\u2060\u00AD]/g, '')
    .replace(/ ?[[({] ?(?:\.|dot) ?[\])}] ?|\\\./gi, '.')
    .replace(/[[(](:|:\/\/|\/)[\])]/g, '$1')
    .replace(/^(h..p)\[s\]/i, '$1s')
    .replace(/^h(?:xx|\*\*|__|\[tt\]|xt)p(?=s?:)/i, 'http')
    .replace(/^fxp:/i, 'ftp:')
}

export function isFileName(text: string): boolean {
  return FILE_NAME.test(text)
}

/** Tells from its shape whether the text is a domain, an address, a network or a URL. */
export function parseIndicator(written: string, threat: ContactType): Indicator | Message {
  const text = written.length > MAX_LENGTH ? '' : refang(written.trim())
  const parse = text.includes('/') ? parseSlashed : parseHost
  const indicator = LONG_HOST.test(text) ? undefined : parse(text, threat)
  return (
    indicator ??
    msg('"{value}" is not a domain, IP address, network or URL.', { value: excerpt(written) })
  )
}

export function isIndicator(text: string): boolean {
  return 'kind' in parseIndicator(text, 'Malware')
}

function parseHost(text: string, threat: ContactType): Indicator | Message | undefined {
  if (FILE_HASH.test(text)) {
    return msg('"{value}" is a file hash, and network logs do not show those.', {
      value: excerpt(text),
    })
  }
  const [, host = text, port] = WITH_PORT.exec(text) ?? []
  if (Number(port) > 65_535) return undefined
  const address = canonicalAddress(host)
  if (address && SINKS.test(address)) {
    return msg('{value} is where blocked names are sent, not a threat.', { value: address })
  }
  if (address && Number(port) > 0)
    return { kind: 'ip', value: address, threat, ports: [Number(port)] }
  if (address) return { kind: 'ip', value: address, threat }

  const value = canonicalName(host.replace(/^\*?\./, ''))
  if (!value || !DOMAIN.test(value)) return undefined
  if (isFileName(value)) return msg('"{value}" is a file name, not a domain.', { value })
  if (getPublicSuffix(value, SUFFIX_OPTIONS) !== value) return { kind: 'domain', value, threat }
  return msg('"{value}" is a public suffix or a single word, and would match too much.', { value })
}

function parseSlashed(text: string, threat: ContactType): Indicator | Message | undefined {
  const [, base = '', prefix] = NETWORK.exec(text) ?? []
  const address = canonicalAddress(base)
  if (address) return parseNetwork(address, Number(prefix), threat)

  const value = /\s/.test(text.split('/', 3).join('')) ? undefined : canonicalUrl(text)
  const host = value?.split('/', 1)[0]?.replace(/:\d+$/, '') ?? ''
  const hasHost = canonicalAddress(host)
    ? text.includes(host)
    : host.includes('.') && !host.endsWith('.') && canonicalName(host) !== undefined
  if (!value || !hasHost) return undefined
  return addressOfUrl(value)
    ? { kind: 'url', value, threat, ports: portsOfUrl(text) }
    : { kind: 'url', value, threat }
}

function portsOfUrl(text: string): number[] {
  const [, scheme = '', authority = ''] = /^(?:([a-z]+):\/\/)?([^/?#]*)/i.exec(text) ?? []
  const port = /:(\d+)$/.exec(authority)?.[1]
  const known = scheme.toLowerCase()
  if (port) return [Number(port)]
  return (Object.hasOwn(SCHEME_PORTS, known) && SCHEME_PORTS[known]) || [80, 443]
}

function parseNetwork(
  address: string,
  prefix: number,
  threat: ContactType,
): Indicator | Message | undefined {
  const cidr = `${address}/${prefix}`
  if (!ipaddr.isValidCIDR(cidr)) return undefined
  const isIpv6 = address.includes(':')
  if (prefix < WIDEST_PREFIX[isIpv6 ? 'ipv6' : 'ipv4'] && scopeOf(address, prefix) === 'public') {
    return msg('The network {value} is too wide, and would match too much.', { value: cidr })
  }
  const first = (isIpv6 ? ipaddr.IPv6 : ipaddr.IPv4).networkAddressFromCIDR(cidr).toString()
  return { kind: 'cidr', value: `${first}/${prefix}`, threat }
}
