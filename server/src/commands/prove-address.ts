import { operatorCommand } from '../operator/command.ts'

export const command = operatorCommand({
  summary: "Vouch for a gateway's public address",
  usage: `Usage: sonde prove-address COMPANY ADDRESS

  COMPANY   its id or uuid, or the address of one of its users
  ADDRESS   an IP address or range, as one of the company's gateways lists it`,
  takes: ['company', 'address'],
  async act(services, given) {
    const { companyNamed } = await import('../operator/find.ts')
    const { vouchForAddress } = await import('../gateway/vouch.ts')
    return vouchForAddress(services, await companyNamed(services.db, given.company), given.address)
  },
})
