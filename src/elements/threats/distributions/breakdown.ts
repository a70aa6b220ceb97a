import { defang } from '../../../contract/rules/defang.ts'
import { SEVERITIES } from '../../../contract/rules/incidents.ts'
import { knownAddress } from '../../../contract/rules/machine-text.ts'
import {
  DISPLAY_GROUPS,
  isContactType,
  THREAT_TYPES,
  type ContactType,
  type DisplayGroup,
  type ThreatType,
} from '../../../contract/rules/threats.ts'
import { incidentsPath, type Report } from '../../../core/threats/summary/report.ts'
import { DATASET_NAMES } from '../../../core/threats/timeline/datasets.ts'
import type { Translate } from '../../runtime/hooks.ts'
import { token } from '../../ui/theme/tokens.ts'
import { THREAT_COLORS, TONE_COLORS } from '../../ui/theme/tones.ts'
import { SEVERITY_NAMES, THREAT_NAMES, threatColor } from '../../ui/threats/names.ts'
import type { Bar } from './bars.tsx'

const GROUPS = Object.entries(DISPLAY_GROUPS) as [DisplayGroup, readonly ContactType[]][]

function typeBar(report: Report, t: Translate, type: ThreatType, count = 0): Bar {
  const path = incidentsPath(report, { type })
  return { label: t(THREAT_NAMES[type]), count, color: threatColor(type), path }
}

export function contactBars(report: Report, t: Translate): Bar[] {
  return GROUPS.map(([group, types]) => {
    const parts = types.map((type) => typeBar(report, t, type, report.contacts[type]))
    return {
      label: t(DATASET_NAMES[group]),
      count: parts.reduce((sum, { count }) => sum + count, 0),
      color: THREAT_COLORS[group],
      path: incidentsPath(report, { type: types.join() }),
      parts: parts.length > 1 ? parts : undefined,
    }
  })
}

export function severityBars(report: Report, t: Translate): Bar[] {
  return [...SEVERITIES].reverse().map((severity) => ({
    label: t(SEVERITY_NAMES[severity]),
    count: report.incidents.severities[severity] ?? 0,
    color: TONE_COLORS[severity],
    path: incidentsPath(report, { severity }),
  }))
}

/** The types that make incidents and never contacts. */
export function otherIncidentBars(report: Report, t: Translate): Bar[] {
  return THREAT_TYPES.filter((type) => !isContactType(type)).map((type) =>
    typeBar(report, t, type, report.incidents.types[type]),
  )
}

export function endpointBars(report: Report, t: Translate): Bar[] {
  return (report.top_endpoints ?? []).map((machine) => ({
    label: [
      machine.name,
      knownAddress(machine),
      machine.site_name,
      machine.speaks_for_many && t('Speaks for many'),
    ]
      .filter(Boolean)
      .join(' · '),
    count: machine.contacts,
    color: token.accent,
    path: incidentsPath(report, { machine: machine.machine_id }),
    machinePath: `/machines/${machine.machine_id}`,
  }))
}

export function adversaryBars(report: Report): Bar[] {
  return report.top_adversaries.map(({ incident_id, adversary, threat_type, contacts }) => ({
    label: defang(adversary),
    count: contacts,
    color: threatColor(threat_type as ThreatType),
    path: incidentsPath(report, { id: incident_id }),
  }))
}
