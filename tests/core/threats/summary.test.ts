import { describe, expect, it } from 'vitest'
import { DAY } from '../../../src/contract/rules/wall-clock.ts'
import { describeChange } from '../../../src/core/threats/summary/change.ts'
import { incidentsPath, type Report } from '../../../src/core/threats/summary/report.ts'
import { verdictOf } from '../../../src/core/threats/summary/verdict.ts'
import { GAP_KINDS } from '../../../src/contract/api/coverage.ts'

function report({
  open = 0,
  elsewhere = 0,
  all = open,
  events = 100,
  latest = true,
  collectors = 2,
  gaps = {},
}) {
  return {
    range: { from: DAY, to: 11 * DAY },
    labels: ['a', 'b'],
    totals: { events },
    incidents: { total: all },
    all_open_incidents: { total: open, outside_labels: elsewhere },
    latest_event_at: latest ? new Date(DAY).toISOString() : null,
    coverage: { collectors, gaps: Object.entries(gaps).map(([kind, count]) => ({ kind, count })) },
  } as unknown as Report
}

describe('the status', () => {
  it.each([
    ['clear', {}],
    ['threats', { open: 1, all: 0, gaps: { no_indicators: 1 } }],
    ['threats-elsewhere', { elsewhere: 1 }],
    ['handled', { all: 1 }],
    ['unchecked', { gaps: { no_indicators: 1 } }],
    ['unchecked', { events: 0, gaps: { no_indicators: 1, no_recent_data: 1 } }],
    ['silent', { all: 1, gaps: { no_recent_data: 1 } }],
    ['silent', { gaps: { silent_collectors: 2 } }],
    ['silent', { events: 0, latest: false, gaps: { no_indicators: 1, no_recent_data: 1 } }],
    ['incomplete', { gaps: { silent_collectors: 1 } }],
    ['no-data', { events: 0, collectors: 0, gaps: { no_recent_data: 1 } }],
    ['no-data', { events: 0 }],
  ])('is %s for %o', (verdict, facts) => {
    expect(verdictOf(report(facts))).toBe(verdict)
  })

  it.each([...GAP_KINDS, 'of_a_later_release'])('is never calm with the gap %s', (kind) => {
    for (const all of [0, 1]) {
      expect(['clear', 'handled']).not.toContain(verdictOf(report({ all, gaps: { [kind]: 1 } })))
    }
  })

  it('is not calm once the server cannot be asked, and still warns of threats', () => {
    const verdicts = [{}, { all: 1 }, { open: 1 }].map((facts) => verdictOf(report(facts), true))
    expect(verdicts).toEqual(['outdated', 'outdated', 'threats'])
  })

  it.each([
    [15, 10, 1, 'Up {percent} from the period before', '50%'],
    [0, 10, 1, 'Down {percent} from the period before', '100%'],
    [110, 10, 1, 'Up {percent} from the period before', '1,000%'],
    [111, 10, 1, 'Up from {count} in the period before', undefined],
    [3, 3, 1, 'Same as the period before', undefined],
    [3, 0, 1, 'None in the period before', undefined],
    [0, 0, 0, 'No data in the period before', undefined],
  ])('compares %i with %i', (now, before, events, id, percent) => {
    const totals = (threat_contacts) => ({ events, threat_contacts, affected_endpoints: 0 })
    const change = describeChange(totals(now), totals(before), 'threat_contacts', 'en')
    expect([change.id, change.values?.percent]).toEqual([id, percent])
  })

  it('keeps the labels on the way to the rows behind a figure', () => {
    expect(incidentsPath(report({}), { state: 'open', from: '', to: '' })).toBe(
      '/incidents?state=open&labels=a%2Cb',
    )
  })
})
