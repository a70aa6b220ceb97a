import { expect, it } from 'vitest'
import { identitiesAt } from '../../../../server/src/traffic/machines/holders/names.ts'
import { spansOf } from '../../../../server/src/traffic/machines/holders/spans.ts'
import { HOUR } from '../../../../src/contract/rules/wall-clock.ts'

const address = '10.0.0.1'
const lease = (hour, mac, more = {}) => ({
  address,
  time: hour * HOUR,
  mac,
  name: `pc-${mac}`,
  ...more,
})
const until = (hour) => ({ ends: hour * HOUR })
const seen = (name, first, last = first, mac = '') => ({
  address,
  name,
  mac,
  user: '',
  first: first * HOUR,
  last: last * HOUR,
  hours: 0,
})

function holders(leases, observations, hours) {
  const spans = spansOf(leases, observations, identitiesAt('site', new Map(), address))
  spans.forEach((span, index) =>
    expect(span.from).toBeGreaterThanOrEqual(spans[index - 1]?.to ?? 0),
  )
  const at = (time) => spans.find(({ from, to }) => from <= time && time < to)?.holder
  return hours
    .map((hour) => at(hour * HOUR))
    .map((one) => one?.mac ?? one?.name ?? '?')
    .join(' ')
}

it.each([
  [
    'a lease lasts until the next',
    [lease(8, 'a'), lease(12, 'b')],
    [],
    [7, 8, 11.99, 12],
    '? a a b',
  ],
  [
    'a lease ends when it says',
    [lease(8, 'a', until(10)), lease(12, 'b')],
    [],
    [9, 10, 12],
    'a ? b',
  ],
  ['a release ends it', [lease(8, 'a'), lease(9, 'a', until(9))], [], [8.5, 9], 'a ?'],
  ['another’s release does not', [lease(8, 'a'), lease(9, 'b', until(9))], [], [10], 'a'],
  [
    'a name holds between its events',
    [],
    [seen('x', 8), seen('X.corp.example', 15)],
    [7, 12, 16],
    '? x ?',
  ],
  ['but not over days', [], [seen('x', 8), seen('x', 60)], [30], '?'],
  [
    'nobody holds it between two names',
    [],
    [seen('x', 8, 11), seen('y', 12)],
    [11, 11.01, 12],
    'x ? y',
  ],
  ['nor under two names at once', [], [seen('x', 8, 8.5), seen('y', 8.2, 8.7)], [8, 8.6], '? ?'],
  ['a hardware address in events names nobody', [], [seen('', 8, 9, 'a')], [8.5], '?'],
  [
    'a new name ends a lease of assumed length',
    [lease(8, 'a')],
    [seen('y', 14)],
    [13, 14, 15],
    'a y ?',
  ],
  ['but not one of stated length', [lease(8, 'a', until(20))], [seen('y', 14)], [14, 15], 'a a'],
  [
    'nor if the holder renewed under it',
    [lease(8, 'a'), lease(12, 'a')],
    [seen('y', 9), seen('y', 14)],
    [9, 15],
    'a a',
  ],
  [
    'nor if it is the last holder’s',
    [lease(8, 'a'), lease(12, 'b')],
    [seen('pc-a', 12.1)],
    [12.1, 13],
    'b b',
  ],
])('%s', (_, leases, observations, hours, expected) => {
  expect(holders(leases, observations, hours)).toBe(expected)
})

it('takes an expiry at the moment of a handover for the last holder’s, in either order', () => {
  const expiry = lease(12, undefined, { name: undefined, ...until(12) })
  expect(holders([lease(8, 'a'), expiry, lease(12, 'b')], [], [11, 13])).toBe('a b')
  expect(holders([lease(8, 'a'), lease(12, 'b'), expiry], [], [11, 13])).toBe('a b')
})
