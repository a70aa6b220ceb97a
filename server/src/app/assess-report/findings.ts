import { defang } from '../../../../src/contract/rules/defang.ts'
import { BY_EVIDENCE_KIND, BY_THREAT_TYPE } from '../../incidents/read/threat-kinds.ts'
import { translate } from '../../platform/http/translation.ts'
import type { Incident, Lead, Observed } from '../assess/assessment.ts'
import { html, type Markup } from './markup.ts'
import { counted, defangAll, machineName, period } from './wording.ts'

const FINDINGS_SHOWN = 20

/** The first few, and a line about the rest. */
export function firstOf<Item>(items: Item[], most: number, show: (item: Item) => Markup): Markup {
  const rest = items.length - most
  return html`${items.slice(0, most).map(show)}${rest > 0 && html`<p class="muted">${rest.toLocaleString('en')} more are left out. Run it with --json for all of them.</p>`}`
}

function evidence({ first_at, last_at, score, reasons, facts }: Observed): Markup {
  const shown = Object.entries(facts).filter(([, value]) => value !== undefined && value !== null)
  const signed = (points: number): string => `(${points > 0 ? '+' : '−'}${Math.abs(points)})`
  const textOf = (value: unknown): string =>
    [value]
      .flat()
      .map((one) => (typeof one === 'object' ? JSON.stringify(one) : String(one)))
      .join(', ')
  return html`<p class="muted">
      ${period(first_at, last_at)}${score !== null && ` · Score ${score} of 100`}
    </p>
    <ul>
      ${reasons.map(({ text, points }) => html`<li>${defangAll(text)} ${points ? html`<span class="muted">${signed(points)}</span>` : null}</li>`)}
    </ul>
    ${
      shown.length > 0 &&
      html`<details>
        <summary>Details</summary>
        <ul>
          ${shown.map(([name, value]) => html`<li>${name.replaceAll('_', ' ')}: ${defangAll(textOf(value))}</li>`)}
        </ul>
      </details>`
    }`
}

export function incidentCard(incident: Incident): Markup {
  const { adversary, threat_type, severity, confirmed, findings, next_steps } = incident
  const kind = findings.map((finding) => BY_EVIDENCE_KIND[finding.kind]).find(Boolean)
  const { description, techniques } = kind ?? BY_THREAT_TYPE[threat_type]
  const machines = new Set(findings.map(({ machine }) => machine.id)).size
  return html`<article class="card">
    <div class="split">
      <h3>${defang(adversary)}</h3>
      <span class="badge ${severity === 'high' ? 'bad' : 'warn'}"
        >${threat_type === 'C2C' ? 'C&C' : threat_type}, ${severity} severity</span
      >
    </div>
    <p>${translate('en', description)}</p>
    <p class="muted">
      ${confirmed ? 'Confirmed by a list' : 'Found from behaviour'} ·
      ${counted(machines, 'machine')}${techniques.length > 0 && ` · ATT&CK ${techniques.join(', ')}`}
    </p>
    ${firstOf(
      findings,
      FINDINGS_SHOWN,
      (finding) =>
        html`<h4>${machineName(finding.machine)}</h4>
          ${evidence(finding)}`,
    )}
    <h4>What to do</h4>
    <ol>
      ${next_steps.map((step) => html`<li>${step}</li>`)}
    </ol>
  </article>`
}

export function leadCard(lead: Lead): Markup {
  return html`<article class="card">
    <div class="split">
      <h3>${defang(lead.adversary)}</h3>
      <span>${machineName(lead.machine)}</span>
    </div>
    ${evidence(lead)}
  </article>`
}
