import { describe, expect, it } from 'vitest'
import {
  datesOf,
  periodCovering,
  periodRange,
  selectableYears,
} from '../../../src/core/rules/periods.ts'

const zone = 'America/New_York'
// Still Wednesday the 14th in New York.
const now = Date.parse('2025-05-15T02:00Z')

describe('periods', () => {
  it.each([
    ['today', '2025-05-14', '2025-05-14'],
    ['yesterday', '2025-05-13', '2025-05-13'],
    ['week-to-date', '2025-05-12', '2025-05-14'],
    ['last-week', '2025-05-05', '2025-05-11'],
    ['month-to-date', '2025-05-01', '2025-05-14'],
    ['last-month', '2025-04-01', '2025-04-30'],
    ['quarter', '2025-04-01', '2025-05-14'],
    ['last-quarter', '2025-01-01', '2025-03-31'],
    ['year', '2025-01-01', '2025-05-14'],
    ['last-year', '2024-01-01', '2024-12-31'],
    ['last-7-days', '2025-05-08', '2025-05-14'],
    ['2023', '2023-01-01', '2023-12-31'],
    ['2024-02-28/2024-02-29', '2024-02-28', '2024-02-29'],
  ])('reads %s as %s to %s in the zone', (period, first, last) => {
    expect(datesOf(periodRange(period, zone, now), zone)).toEqual([first, last])
  })

  it('puts both ends on local midnight across a clock change', () => {
    expect(periodRange('last-7-days', zone, Date.parse('2025-03-11T12:00Z'))).toEqual({
      from: Date.parse('2025-03-05T00:00-05:00'),
      to: Date.parse('2025-03-12T00:00-04:00'),
    })
  })

  it('follows a zone with a 45-minute offset', () => {
    const { from } = periodRange('today', 'Asia/Kathmandu', now)
    expect(from).toBe(Date.parse('2025-05-15T00:00+05:45'))
  })

  it.each([
    '',
    'soon',
    'constructor',
    'last-0-days',
    'last-9999-days',
    '2025-02-30/2025-03-05',
    '2025-03-02/2025-03-01',
    '2025-03-01',
    '0001',
  ])('refuses "%s"', (period) => {
    expect(periodRange(period, zone, now)).toBeUndefined()
  })

  it('covers a log with its local dates, and a very long one with its end', () => {
    expect(periodCovering(now, now, zone)).toBe('2025-05-14/2025-05-14')
    expect(datesOf(periodRange(periodCovering(0, now, zone), zone, now), zone)[1]).toBe(
      '2025-05-14',
    )
  })

  it('offers the local year and the two before it', () => {
    expect(selectableYears(zone, Date.parse('2025-01-01T02:00Z'))).toEqual(['2024', '2023', '2022'])
  })
})
