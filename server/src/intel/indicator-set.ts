import { CONTACT_TYPES } from '../../../src/core/rules/threats.ts'
import { isAddress } from '../formats/canonical.ts'
import { canonicalUrl } from './canonical-url.ts'
import type {
  Contact,
  Indicator,
  IndicatorKind,
  IndicatorSource,
  Match,
  Matcher,
} from './indicator.ts'
import { NetworkTable } from './network-table.ts'
import { StringTable } from './string-table.ts'

/** One source's indicators, in memory. The most specific one matches. */
export class IndicatorSet implements Matcher {
  private readonly domain = new StringTable()
  private readonly ip = new StringTable()
  private readonly url = new StringTable()
  private readonly cidr = new NetworkTable<number>()
  private readonly expiries = new Map<string, number>()
  private readonly now: () => number
  private readonly source: IndicatorSource
  private readonly test: boolean

  constructor(source: IndicatorSource, { test = false, now = Date.now } = {}) {
    this.now = now
    this.source = source
    this.test = test
  }

  add({ kind, value, threat, expires }: Indicator): void {
    if (expires !== undefined) this.expiries.set(value, expires)
    this[kind].add(value, CONTACT_TYPES.indexOf(threat))
  }

  match({ destination, destinationAddress, answers, url }: Contact): Match | undefined {
    let match = (url ? this.matchUrl(url) : undefined) ?? this.matchHost(destination)
    if (destinationAddress) match ??= this.matchAddress(destinationAddress)
    if (answers) for (const answer of answers) match ??= this.matchHost(answer)
    return match
  }

  private matchHost(host: string): Match | undefined {
    if (isAddress(host)) return this.matchAddress(host)
    let start = 0
    do {
      const threat = this.domain.get(host, start)
      if (threat !== undefined && this.isCurrent(host.slice(start))) {
        return this.found('domain', host.slice(start), threat)
      }
      start = host.indexOf('.', start) + 1
    } while (start > 0)
    return undefined
  }

  private matchAddress(address: string): Match | undefined {
    const threat = this.ip.get(address)
    if (threat !== undefined && this.isCurrent(address)) return this.found('ip', address, threat)
    const network = this.cidr.find(address, this.isCurrent)
    return network && this.found('cidr', network.cidr, network.value)
  }

  private matchUrl(text: string): Match | undefined {
    const url = this.url.size > 0 ? canonicalUrl(text) : undefined
    if (!url) return undefined
    for (const candidate of [url, url.split('?', 1)[0] ?? url]) {
      const threat = this.url.get(candidate)
      if (threat !== undefined && this.isCurrent(candidate))
        return this.found('url', candidate, threat)
    }
    return undefined
  }

  private readonly isCurrent = (value: string): boolean =>
    (this.expiries.get(value) ?? Infinity) > this.now()

  private found(kind: IndicatorKind, indicator: string, threatIndex: number): Match {
    const threat = CONTACT_TYPES[threatIndex] ?? 'Malware'
    return { indicator, kind, threat, source: this.source, test: this.test }
  }
}
