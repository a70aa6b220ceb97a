import type { Gateway } from '../wire/gateways.ts'

function dig({ resolver }: Gateway): string {
  return `dig @${resolver.host} -p ${resolver.port}`
}

export function testCommand(gateway: Gateway): string {
  return `${dig(gateway)} malware.sonde.test`
}

export function proofCommand(gateway: Gateway, proofName: string): string {
  return `${dig(gateway)} +tcp ${proofName}`
}
