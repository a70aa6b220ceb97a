import type { ContactType } from '../../../src/core/rules/threats.ts'

export type IndicatorKind = 'domain' | 'ip' | 'cidr' | 'url'

export interface Indicator {
  kind: IndicatorKind
  /** Canonical. A URL has no scheme, so that it matches over HTTP and HTTPS alike. */
  value: string
  threat: ContactType
}

export interface IndicatorSource {
  id: string
  name: string
}

export interface Match {
  indicator: string
  kind: IndicatorKind
  threat: ContactType
  source: IndicatorSource
  /** A built-in test name, not a real threat. */
  test: boolean
}

/** The parts of an event that can match. Names and addresses must be canonical. */
export interface Contact {
  destination: string
  destinationAddress?: string
  answers?: string[]
  url?: string
}

export interface Matcher {
  match(contact: Contact): Match | undefined
}
