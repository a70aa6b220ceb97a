import { isIP, isIPv4 } from 'node:net'
import type { Severity } from '../../../../src/contract/rules/incidents.ts'
import { knownAddress, machineText } from '../../../../src/contract/rules/machine-text.ts'
import { translate } from '../../platform/http/translation.ts'
import { VERSION } from '../../platform/process/version.ts'
import { isOfIncident, type AlertEvent, type IncidentEvent } from '../alerts/events.ts'
import { clip } from '../alerts/inert.ts'

type Fields = Record<string, string | number | null | undefined>

const LOCAL4 = 20
/** With these, a message stays under the 8 KB that rsyslog takes by default. */
const VALUE_LENGTH = 255
const LIST_LENGTH = 1000

const LEVELS: Record<Severity, { cef: number; syslog: number }> = {
  informational: { cef: 1, syslog: 6 },
  low: { cef: 3, syslog: 5 },
  medium: { cef: 5, syslog: 4 },
  high: { cef: 8, syslog: 3 },
  critical: { cef: 10, syslog: 2 },
}

/** Fixed, so that the header holds nobody else's text and needs no escaping. */
const NAMES: Record<AlertEvent['type'], string> = {
  'incident.opened': 'Incident opened',
  'incident.reopened': 'Incident reopened',
  'incident.escalated': 'Incident escalated',
  'collector.silent': 'Collector silent',
  'feed.failing': 'Feed failing',
  'webhook.test': 'Test alert',
}

function escapeValue(value: string): string {
  return value
    .replace(/[\\=]/g, '\\$&')
    .replaceAll('\n', '\\n')
    .replaceAll('\r', '\\r')
    .replace(/[\p{Cc}\u2028\u2029]/gu, ' ')
}

function custom(key: string, label: string, value: Fields[string]): Fields {
  return value ? { [`${key}Label`]: label, [key]: value } : {}
}

function incidentFields({ data: { incident } }: IncidentEvent): Fields {
  const { adversary, endpoints } = incident
  const machines = endpoints?.map((machine) => ({ ...machine, client: machine.address })) ?? []
  const [busiest] = machines
  const source = (busiest && knownAddress(busiest)) ?? ''
  const isName = adversary && !isIP(adversary) && /^[\w.-]+$/.test(adversary)
  return {
    externalId: incident.id,
    cat: incident.threat_type,
    cnt: incident.contacts,
    start: Date.parse(incident.first_at),
    end: Date.parse(incident.last_at),
    // CEF's `src` and `dst` hold IPv4 alone.
    ...(isIPv4(source) ? { src: source } : custom('c6a2', 'Source IPv6 Address', source)),
    shost: busiest?.name,
    dst: adversary && isIPv4(adversary) ? adversary : null,
    dhost: isName ? adversary : null,
    ...custom('cs3', 'Adversary', adversary),
    msg: machines.map(machineText).join(', '),
  }
}

function fieldsOf(event: AlertEvent): Fields {
  if (isOfIncident(event)) return incidentFields(event)
  if (event.type === 'collector.silent') {
    const { id, name, last_seen_at } = event.data.collector
    return { externalId: id, start: Date.parse(last_seen_at), ...custom('cs3', 'Collector', name) }
  }
  if (event.type !== 'feed.failing') return {}
  const { feed, other_companies } = event.data
  return {
    externalId: feed.id,
    ...custom('cs3', 'Feed', feed.name),
    ...custom('cn1', 'Other companies', other_companies),
    msg: translate('en', feed.error),
  }
}

function severityOf(event: AlertEvent): Severity {
  if (isOfIncident(event)) return event.data.incident.severity
  return event.type === 'webhook.test' ? 'informational' : 'medium'
}

/** One line of RFC 5424 syslog. Nothing is defanged, since a SIEM matches on the values. */
export function cefMessage(event: AlertEvent, link: string, deliveryId: string): string {
  const { type, timestamp, data } = event
  const level = LEVELS[severityOf(event)]
  const fields: Fields = {
    rt: Date.parse(timestamp),
    ...custom('cs1', 'Company', data.company.name),
    ...custom('cs2', 'Company UUID', data.company.uuid),
    ...custom('cs4', 'Link', link),
    ...custom('cs5', 'Delivery', deliveryId),
    ...fieldsOf(event),
  }
  const extension = Object.entries(fields).flatMap(([key, value]) => {
    const text = clip(String(value ?? ''), key === 'msg' ? LIST_LENGTH : VALUE_LENGTH)
    return text ? [`${key}=${escapeValue(text)}`] : []
  })
  const host = new URL(link).hostname.replace(/^\[|\]$/g, '')
  const header = ['CEF:0', 'Sonde', 'Sonde', VERSION, type, NAMES[type], level.cef].join('|')
  return `<${LOCAL4 * 8 + level.syslog}>1 ${timestamp} ${host} sonde - - - ${header}|${extension.join(' ')}`
}
