import { describe, expect, it } from 'vitest'
import { DAY } from '../../src/core/rules/wall-clock.ts'
import { describeChange } from '../../src/core/summary/change.ts'
import { incidentsPath, type Report } from '../../src/core/summary/report.ts'
import { verdictOf } from '../../src/core/summary/verdict.ts'

const NOW = 10 * DAY

function report({ open = 0, all = open, events = 100, latest = NOW, to = 11 * DAY }) {
  return {
    range: { from: DAY, to },
    labels: ['a', 'b'],
    totals: { events },
    incidents: { total: all },
    open_incidents: { total: open },
    latest_event_at: latest ? new Date(latest).toISOString() : null,
  } as unknown as Report
}

describe('the status', () => {
  it.each([
    ['clear', {}],
    ['threats', { open: 1, latest: 2 * DAY }],
    ['handled', { all: 1 }],
    ['silent', { latest: 2 * DAY }],
    ['silent', { all: 1, latest: 2 * DAY }],
    ['silent', { events: 0, latest: 0 }],
    ['clear', { latest: 2 * DAY, to: 3 * DAY }],
    ['no-data', { events: 0, to: 3 * DAY }],
  ])('is %s for %o', (verdict, facts) => {
    expect(verdictOf(report(facts), NOW)).toBe(verdict)
  })

  it.each([
    [15, 10, 1, 'Up {percent} from the period before', '50%'],
    [0, 10, 1, 'Down {percent} from the period before', '100%'],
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
