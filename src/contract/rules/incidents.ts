import type { ThreatType } from './threats.ts'

export const INCIDENT_STATES = ['open', 'muted', 'closed'] as const

export type IncidentState = (typeof INCIDENT_STATES)[number]

export const HISTORY_ACTIONS = [
  'opened',
  'reopened',
  'muted',
  'closed',
  'commented',
  'assigned',
] as const

export type HistoryAction = (typeof HISTORY_ACTIONS)[number]

/** From the least to the most severe. */
export const SEVERITIES = ['informational', 'low', 'medium', 'high', 'critical'] as const

export type Severity = (typeof SEVERITIES)[number]

/** On an endpoint of medium relevance. An incident of several types takes the first listed. */
export const BASE_SEVERITY: Record<ThreatType, Severity> = {
  C2C: 'high',
  Malware: 'high',
  DGA: 'high',
  'Unusual Login': 'medium',
  Phishing: 'medium',
  'Network Scan': 'medium',
  Mining: 'medium',
  Spambox: 'low',
  Spam: 'low',
  Anonymizer: 'low',
}
