import type { JobName } from '../../platform/jobs/kind.ts'

/** A source's indicators, or only those that one of its versions added. */
export interface NewIndicators {
  sourceId: string
  version?: string
}

export interface PastMatching {
  companyId: number
  /** Without it, every indicator is looked for. */
  update?: NewIndicators
}

export interface ExceptedFindings {
  companyId: number
  sourceId: string
}

// What a change of indicators asks of the pipeline.
export const MATCH_PAST: JobName<PastMatching> = { name: 'match-past' }
export const WITHDRAW_ALLOWED: JobName<{ companyId: number }> = { name: 'withdraw-allowed' }
export const REMOVE_EXCEPTED_FINDINGS: JobName<ExceptedFindings> = {
  name: 'remove-excepted-findings',
}

export interface PolicyChange {
  providerId: number
  /** Indicators that now apply. */
  update?: NewIndicators
  /** The id of an allowed entry that now applies, or `all`. */
  allowed?: string
  /** Something may be allowed no longer. */
  disallowed?: true
  /** When that was added, in milliseconds, if its entry is gone. */
  allowedAt?: number
  /** The id of an uploaded list that was deleted, whose findings go with it. */
  withdrawn?: string
}

export const SPREAD_POLICY: JobName<PolicyChange> = { name: 'spread-policy' }
