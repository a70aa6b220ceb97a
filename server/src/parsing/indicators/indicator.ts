import type { ContactType } from '../../../../src/contract/rules/threats.ts'

export type IndicatorKind = 'domain' | 'ip' | 'cidr' | 'url'

export interface Indicator {
  kind: IndicatorKind
  /** Canonical. A URL has no scheme, so that it matches over HTTP and HTTPS alike. */
  value: string
  threat: ContactType
  /** Milliseconds since the epoch. It matches no traffic from before then. */
  starts?: number
  /** It matches no traffic from then on. */
  expires?: number
  /** It is no threat, and its list's wider entries do not cover it. */
  exception?: Exception
  /** An address is listed on these ports only. For a URL on an address, where it is served. */
  ports?: number[]
  details?: IndicatorDetails
}

/** What a list says of an indicator, which has no bearing on what it matches. */
export interface IndicatorDetails {
  /** From 0 to 100. */
  confidence?: number
  malwareFamily?: string
  /** Milliseconds since the epoch. */
  firstSeen?: number
  lastSeen?: number
  /** An http or https URL. */
  reference?: string
}

/** An entry for the same value overrules `context`, which only describes, but not `allowed`. */
export type Exception = 'allowed' | 'context'

export interface IndicatorSource {
  id: string
  name: string
}

/** Why a match is only a lead. */
export interface Doubt {
  why: 'popular-site' | 'shared-host' | 'shared-network' | 'cloud' | 'low-confidence' | 'url-unseen'
  /** Of the network. */
  owner?: string
}

export interface Match {
  indicator: string
  kind: IndicatorKind
  threat: ContactType
  source: IndicatorSource
  /** A built-in test name, not a real threat. */
  test: boolean
  details?: IndicatorDetails
  doubt?: Doubt
}

/** The parts of an event that can match. Names and addresses must be canonical. */
export interface Contact {
  destination: string
  destinationAddress?: string
  destinationPort?: number
  answers?: string[]
  url?: string
  /** When it happened, in milliseconds since the epoch. Now, if unset. */
  time?: number
  /** Only what is listed on every port counts, since to block an answer closes them all. */
  onEveryPort?: boolean
}

export interface Matcher {
  match(contact: Contact): Match | undefined
}

/** A company's indicators, less what it has allowed. */
export interface CompanyMatcher extends Matcher {
  /** Whether the allow-list covers a canonical name or address, or an event's destination or URL. */
  isAllowed(contact: string | Contact): boolean
}

export interface CurrentMatcher extends CompanyMatcher {
  /** For blocking and for mail, where the sample's made-up indicators must not count. */
  withoutSample: CompanyMatcher
  /** What would match if nothing were allowed. */
  withoutAllowList: Matcher
  /** Matches the contacts that nothing confirms, and that are leads. */
  doubted: Matcher
}
