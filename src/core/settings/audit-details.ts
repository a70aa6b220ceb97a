import { msg, type Message } from '../../contract/i18n/message.ts'
import type { Session } from '../runtime/session/types.ts'
import type { AuditEntry } from '../../contract/api/audit-log.ts'

export const NAMES: Record<string, Message> = {
  access_ended_for: msg('Access ended for'),
  added: msg('Added'),
  address: msg('Address'),
  assignee: msg('Assignee'),
  aws_account_id: msg('AWS account'),
  customer: msg('Customer'),
  domain: msg('Domain'),
  email: msg('Email'),
  entity_id: msg('Entity ID'),
  events: msg('Events'),
  findings: msg('Findings'),
  first_day: msg('First day'),
  frequency: msg('How often'),
  from: msg('Before'),
  group: msg('Group'),
  incidents: msg('Incidents'),
  indicators: msg('Indicators'),
  invited_by: msg('Invited by'),
  ip_country: msg('Country'),
  ip_region: msg('Region'),
  language: msg('Language'),
  left: msg('Codes left'),
  method: msg('Method'),
  name: msg('Name'),
  provided_country: msg('Country'),
  provider: msg('Provider'),
  read_only: msg('Read-only'),
  registration_ip: msg('Reported address'),
  removed: msg('Removed'),
  role: msg('Role'),
  roles: msg('Roles'),
  scopes: msg('Scopes'),
  technician: msg('Technician'),
  threat_type: msg('Threat type'),
  tier: msg('Plan'),
  time_zone: msg('Time zone'),
  to: msg('After'),
}

/** These details hold the server's own words. The others hold people's, which stay as typed. */
export const WORDED = new Set(['frequency', 'method', 'role', 'from', 'to', 'read_only'])

export const WORDS: Record<string, Message> = {
  admin: msg('Admin'),
  customer_manager: msg('Customer manager'),
  user: msg('User'),
  invitation: msg('Invitation'),
  msp: msg('Partner’s token'),
  passkey: msg('Passkey'),
  password: msg('Password'),
  sso: msg('Single sign-on'),
  weekly: msg('Weekly'),
  monthly: msg('Monthly'),
  off: msg('Never'),
  true: msg('Yes'),
  false: msg('No'),
}

/** One line for each detail, such as `Role: Admin`. An unknown one is shown by its name. */
export function describeDetails(
  { details }: Pick<AuditEntry, 'details'>,
  translate: Session['translate'],
): string[] {
  return Object.entries(details).flatMap(([name, value]) => {
    const text = [value ?? ''].flat().join(', ')
    if (!text) return []
    const word = WORDED.has(name) ? WORDS[text] : undefined
    return [`${translate(NAMES[name] ?? name.replaceAll('_', ' '))}: ${translate(word ?? text)}`]
  })
}
