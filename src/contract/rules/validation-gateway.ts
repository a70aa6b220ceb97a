import { msg, type Message } from '../i18n/message.ts'
import { validateIpOrCidr } from './validation-address.ts'
import { validateText } from './validation.ts'

const MAX_NAME_LENGTH = 100
const MAX_ADDRESSES = 50
const MAX_DEVICE_NAME_LENGTH = 63

export function validateCollectorName(name: string): Message | undefined {
  return validateText(name, msg('Name'), { max: MAX_NAME_LENGTH })
}

/** Machines are told apart by what comes before the first dot of their names. */
export function validateDeviceName(name: string): Message | undefined {
  const problem = validateText(name, msg('Name'), { max: MAX_DEVICE_NAME_LENGTH })
  return (
    problem ?? (name.includes('.') ? msg('Enter the name without dots or a domain') : undefined)
  )
}

/** A gateway for `roaming` devices needs no address. */
export function validateGatewayAddresses(
  addresses: string[],
  roaming: boolean = false,
): Message | undefined {
  if (roaming && addresses.length === 0) return undefined
  if (addresses.length > MAX_ADDRESSES) {
    return msg('A gateway can have at most {max} addresses', { max: MAX_ADDRESSES })
  }
  if (addresses.length <= 1) return validateIpOrCidr(addresses[0] ?? '')
  for (const address of addresses) {
    const problem = validateIpOrCidr(address)
    if (problem) return msg('{problem} ({address})', { problem, address: address.slice(0, 50) })
  }
  return undefined
}
