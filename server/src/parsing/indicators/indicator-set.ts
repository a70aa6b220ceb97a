import { CONTACT_TYPES } from '../../../../src/contract/rules/threats.ts'
import { isAddress } from '../events/canonical.ts'
import { scopeOf } from '../events/private-address.ts'
import { addressOfUrl, canonicalUrl, hostOfUrl } from './canonical-url.ts'
import { DetailsTable } from './details-table.ts'
import type {
  Contact,
  Indicator,
  IndicatorKind,
  IndicatorSource,
  Match,
  Matcher,
} from './indicator.ts'
import { NetworkTable } from './network-table.ts'
import { mergePorts } from './ports.ts'
import { StringTable } from './string-table.ts'

/** In place of a threat type's index. */
const EXCEPTION_CODES = { context: 254, allowed: 255 }

/** No indicator names this port, so only those that name none hold on it. */
const UNLISTED_PORT = -1

interface Entry {
  kind: IndicatorKind
  value: string
  code: number
}

interface Period {
  starts: number
  expires: number
}

interface Options {
  test?: boolean
  now?: () => number
  /** Otherwise a network covers only its public addresses: 192.0.0.0/8 leaves out the LAN. */
  coversPrivate?: boolean
}

type Accepts = (match: Match, contact: Contact) => boolean

function rankOf(code: number): number {
  return code === EXCEPTION_CODES.allowed ? 1 : code === EXCEPTION_CODES.context ? -1 : 0
}

/** One source's indicators and exceptions, in memory. The most specific one decides. */
export class IndicatorSet implements Matcher {
  private readonly codes = {
    domain: new StringTable(),
    ip: new StringTable(),
    url: new StringTable(),
    cidr: new StringTable(),
  }
  private readonly networks = new NetworkTable<undefined>()
  private readonly periods = new Map<string, Period>()
  /** Of the addresses that are listed on some ports only. */
  private readonly ports = new Map<string, number[]>()
  /** By `address` and by `address port`, a listed URL that is served there. */
  private readonly servedUrls = new Map<string, string>()
  /** The names that serve a listed URL. */
  private urlHosts?: IndicatorSet
  private readonly details = new DetailsTable()
  private readonly now: () => number
  private readonly source: IndicatorSource
  private readonly test: boolean
  private readonly coversPrivate: boolean

  constructor(source: IndicatorSource, options: Options = {}) {
    this.source = source
    this.now = options.now ?? Date.now
    this.test = options.test ?? false
    this.coversPrivate = options.coversPrivate ?? false
  }

  /** Of a value's repeats the highest rank holds, for the widest period, as when they are stored. */
  add(indicator: Indicator): void {
    const { kind, value, threat, exception, ports, details } = indicator
    const { starts = -Infinity, expires = Infinity } = indicator
    const code = exception ? EXCEPTION_CODES[exception] : CONTACT_TYPES.indexOf(threat)
    const known = this.codes[kind].add(value, code)
    if (kind === 'url' && !exception) this.addUrlHost(indicator)
    if (known === undefined) {
      if (kind === 'cidr') this.networks.add(value, undefined)
    } else if (rankOf(code) > rankOf(known)) {
      this.codes[kind].replace(value, code)
      this.periods.delete(value)
      this.ports.delete(value)
    } else {
      const period = rankOf(code) === rankOf(known) ? this.periods.get(value) : undefined
      if (period) period.starts = Math.min(period.starts, starts)
      if (period) period.expires = Math.max(period.expires, expires)
      if (!exception && rankOf(known) === 0) this.addPorts(indicator, true)
      return
    }
    if (starts > -Infinity || expires < Infinity) this.periods.set(value, { starts, expires })
    if (ports) this.addPorts(indicator, false)
    if (details) this.details.add(value, details)
  }

  private addUrlHost({ value, threat, starts, expires, details }: Indicator): void {
    if (addressOfUrl(value)) return
    this.urlHosts ??= new IndicatorSet(this.source, { now: this.now })
    this.urlHosts.add({ kind: 'domain', value: hostOfUrl(value), threat, starts, expires, details })
  }

  private addPorts({ kind, value, ports }: Indicator, isRepeat: boolean): void {
    if (kind === 'ip') {
      const merged = isRepeat ? mergePorts(this.ports.get(value), ports) : ports
      if (merged) this.ports.set(value, merged)
      else this.ports.delete(value)
      return
    }
    const address = ports && addressOfUrl(value)
    if (!address) return
    const expiryOf = (url: string): number => this.periods.get(url)?.expires ?? Infinity
    for (const key of [address, ...ports.map((port) => `${address} ${port}`)]) {
      const known = this.servedUrls.get(key)
      if (!known || expiryOf(known) < expiryOf(value)) this.servedUrls.set(key, value)
    }
  }

  /** As with the allow-list, an allowed destination clears the contact, and an allowed answer only itself. */
  match(contact: Contact, accepts?: Accepts): Match | undefined {
    const { destination, destinationAddress, destinationPort, answers, url, time } = contact
    const answerPort = contact.onEveryPort ? UNLISTED_PORT : undefined
    const port = answerPort ?? destinationPort
    const page = url ? this.findUrl(url, time) : undefined
    const entry = page ?? this.findHost(destination, time, port)
    if (entry?.code === EXCEPTION_CODES.allowed) return undefined
    const accepted = (found?: Entry): Match | undefined => {
      const match = this.matchOf(found)
      return match && (accepts?.(match, contact) ?? true) ? match : undefined
    }
    let match = accepted(entry)
    if (destinationAddress) match ??= accepted(this.findAddress(destinationAddress, time, port))
    if (answers)
      for (const answer of answers) match ??= accepted(this.findHost(answer, time, answerPort))
    if (match || url || this.servedUrls.size === 0) return match
    // A firewall sees no URL, only the address and port that serve it.
    const served = this.servedUrls.get(port ? `${destination} ${port}` : destination)
    return served ? accepted(this.find('url', served, time)) : undefined
  }

  /** For a contact that shows no URL, such as a look-up: its name, if a listed URL is there. */
  matchUrlHost({ destination, url, time }: Contact): Match | undefined {
    const entry = url ? undefined : this.urlHosts?.find('domain', destination, time)
    if (!entry || this.findHost(destination, time)?.code === EXCEPTION_CODES.allowed)
      return undefined
    return this.urlHosts?.matchOf({ ...entry, kind: 'url' })
  }

  /** Whether the address is listed with this very port, by itself or in a URL. */
  namesPort(address: string, port: number): boolean {
    return this.ports.get(address)?.includes(port) || this.servedUrls.has(`${address} ${port}`)
  }

  // For a search of stored events. These pay no heed to periods, ports or exceptions.

  count(kind: IndicatorKind): number {
    return this.codes[kind].size
  }

  lines(kind: IndicatorKind): Buffer {
    return this.codes[kind].toLines()
  }

  /** The listed addresses, and those that serve a listed URL. */
  addressLines(): Buffer {
    const serving = [...this.servedUrls.keys()].filter((key) => !key.includes(' '))
    return Buffer.concat([this.lines('ip'), Buffer.from(serving.map((key) => `${key}\n`).join(''))])
  }

  urlHostNames(): string[] {
    return this.urlHosts?.lines('domain').toString().split('\n').filter(Boolean) ?? []
  }

  hasNetworkAround(host: string): boolean {
    return isAddress(host) && this.networks.find(host) !== undefined
  }

  hasUrl(text: string): boolean {
    const url = canonicalUrl(text) ?? ''
    return [url, url.split('?', 1)[0] ?? url].some((key) => this.codes.url.get(key) !== undefined)
  }

  private findHost(host: string, time?: number, port?: number): Entry | undefined {
    if (isAddress(host)) return this.findAddress(host, time, port)
    if (!this.codes.domain.mayHoldParent(host)) return undefined
    let start = 0
    do {
      const entry = this.find('domain', host, time, start)
      if (entry) return entry
      start = host.indexOf('.', start) + 1
    } while (start > 0)
    return undefined
  }

  private findAddress(address: string, time?: number, port?: number): Entry | undefined {
    const entry = this.find('ip', address, time)
    if (entry && (!port || (this.ports.get(address)?.includes(port) ?? true))) return entry
    if (this.codes.cidr.size === 0) return undefined
    const network = this.networks.find(address, (cidr) => this.holdsAt(cidr, time))
    if (!network || (!this.coversPrivate && scopeOf(address) !== 'public')) return undefined
    return this.find('cidr', network.cidr, time)
  }

  private findUrl(text: string, time?: number): Entry | undefined {
    const url = this.codes.url.size > 0 ? canonicalUrl(text) : undefined
    if (!url) return undefined
    return this.find('url', url, time) ?? this.find('url', url.split('?', 1)[0] ?? url, time)
  }

  private find(kind: IndicatorKind, text: string, time?: number, start = 0): Entry | undefined {
    const code = this.codes[kind].get(text, start)
    if (code === undefined) return undefined
    const value = text.slice(start)
    return this.holdsAt(value, time) ? { kind, value, code } : undefined
  }

  private holdsAt(value: string, time?: number): boolean {
    const period = this.periods.get(value)
    if (!period) return true
    const at = time ?? this.now()
    return period.starts <= at && at < period.expires
  }

  private matchOf(entry?: Entry): Match | undefined {
    if (!entry || rankOf(entry.code) !== 0) return undefined
    const threat = CONTACT_TYPES[entry.code] ?? 'Malware'
    return {
      indicator: entry.value,
      kind: entry.kind,
      threat,
      source: this.source,
      test: this.test,
      details: this.details.get(entry.value),
    }
  }
}
