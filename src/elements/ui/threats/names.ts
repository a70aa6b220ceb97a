import { msg, type Message } from '../../../contract/i18n/message.ts'
import type { IncidentState, Severity } from '../../../contract/rules/incidents.ts'
import { displayGroupOf, isContactType, type ThreatType } from '../../../contract/rules/threats.ts'
import { THREAT_COLORS } from '../theme/tones.ts'

export const SEVERITY_NAMES: Record<Severity, Message> = {
  critical: msg('Critical'),
  high: msg('High'),
  medium: msg('Medium'),
  low: msg('Low'),
  informational: msg('Informational'),
}

export const THREAT_NAMES: Record<ThreatType, Message> = {
  Malware: msg('Malware'),
  DGA: msg('DGA'),
  C2C: msg('C&C'),
  Mining: msg('Mining'),
  Spam: msg('Spam'),
  Anonymizer: msg('Anonymizer'),
  Phishing: msg('Phishing'),
  'Network Scan': msg('Network Scan'),
  'Unusual Login': msg('Unusual Login'),
  Spambox: msg('Spambox'),
}

export const STATE_NAMES: Record<IncidentState, Message> = {
  open: msg('Open'),
  muted: msg('Muted'),
  closed: msg('Closed'),
}

export function threatColor(type: ThreatType): string {
  return THREAT_COLORS[isContactType(type) ? displayGroupOf(type) : 'Other']
}
