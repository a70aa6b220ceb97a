import { msg, plural, type Message } from '../../../../src/contract/i18n/message.ts'
import { defang } from '../../../../src/contract/rules/defang.ts'
import type { IncidentState, Severity } from '../../../../src/contract/rules/incidents.ts'
import { machineText } from '../../../../src/contract/rules/machine-text.ts'
import type { ThreatType } from '../../../../src/contract/rules/threats.ts'
import type { ReportFacts } from './facts.ts'

const WHAT_HAPPENED: Record<ThreatType, Message> = {
  C2C: msg('A machine contacted a server that attackers use to control infected machines.'),
  Malware: msg('A machine contacted a site that is linked to harmful software.'),
  DGA: msg('A machine looked up many made-up names, as harmful software does to find its owner.'),
  Mining: msg('A machine contacted a service for mining cryptocurrency.'),
  Spam: msg('A machine contacted a site that is linked to junk mail.'),
  Anonymizer: msg('A machine used a service that hides where its traffic goes.'),
  Phishing: msg('A machine contacted a fake site that steals passwords.'),
  'Network Scan': msg('A machine probed other machines, as an intruder does to find a way in.'),
  'Unusual Login': msg('There were unusual attempts to sign in to an account.'),
  Spambox: msg('A reported mail held a dangerous link or attachment.'),
}

const HOW_SERIOUS: Record<Severity, Message> = {
  critical: msg('Very serious.'),
  high: msg('Serious.'),
  medium: msg('Fairly serious.'),
  low: msg('Minor.'),
  informational: msg('For information.'),
}

const WHERE_IT_STANDS: Record<IncidentState, Message> = {
  open: msg('It still needs attention.'),
  muted: msg('It was looked at and set aside.'),
  closed: msg('It has been closed.'),
}

/** One paragraph. It names machines only where the plan does, and no harmful address at all. */
export function describeThreat(incident: ReportFacts['listed'][number], date: string): Message[] {
  const { endpoints, endpoint_count: count } = incident
  const sentences = [HOW_SERIOUS[incident.severity], WHAT_HAPPENED[incident.threat_type]]
  if (endpoints?.length) {
    const named = endpoints.map((machine) =>
      machineText({ ...machine, name: machine.name && defang(machine.name) }),
    )
    const names = [...named, ...(count > named.length ? ['…'] : [])].join(', ')
    sentences.push(
      plural(count, { one: 'Machine: {names}.', other: '# machines: {names}.' }, { names }),
    )
  } else if (count > 0) {
    sentences.push(
      plural(count, { one: '# machine was involved.', other: '# machines were involved.' }),
    )
  }
  if (endpoints?.some(({ speaks_for_many }) => speaks_for_many)) {
    sentences.push(msg('A shared device passed this on, so the real machine is behind it.'))
  }
  if (!incident.confirmed) sentences.push(msg('This is a suspicion, based on behaviour.'))
  sentences.push(msg('Last seen on {date}.', { date }))
  if (incident.isEarlier) sentences.push(msg('It was found before this period.'))
  return [...sentences, WHERE_IT_STANDS[incident.state]]
}
