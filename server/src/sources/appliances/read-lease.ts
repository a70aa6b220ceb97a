import { canonicalAddress } from '../../parsing/events/canonical.ts'
import { UNSPECIFIED_ADDRESS } from '../../parsing/events/event.ts'
import { MAX_LEASE_NAME_LENGTH, NEVER, type Lease } from '../../parsing/events/lease.ts'
import { canonicalMac } from '../../parsing/events/mac.ts'
import { isObject } from '../../parsing/files/is-object.ts'

function isTime(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value <= NEVER
}

function isName(value: unknown): value is string {
  return (
    typeof value === 'string' &&
    value.length <= MAX_LEASE_NAME_LENGTH &&
    !/[\p{Cc}\p{Cs}]/u.test(value)
  )
}

/** A lease as an appliance sends it, if it can be stored. */
export function readSentLease(item: unknown): Lease | undefined {
  if (!isObject(item)) return undefined
  const { time, ends, name } = item
  const address = typeof item.address === 'string' && canonicalAddress(item.address)
  const mac = typeof item.mac === 'string' ? canonicalMac(item.mac) : undefined
  if (!address || address === UNSPECIFIED_ADDRESS || !isTime(time) || mac !== item.mac)
    return undefined
  if (ends !== undefined && !isTime(ends)) return undefined
  return name === undefined || isName(name) ? { time, address, mac, name, ends } : undefined
}
