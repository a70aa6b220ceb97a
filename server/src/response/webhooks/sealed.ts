import { seal, unseal } from '../../platform/secrets/sealing.ts'
import type { Services } from '../../platform/services/services.ts'

const purpose = (companyId: number): string => `webhook ${companyId}`

export function sealFor(services: Services, companyId: number, text: string): string {
  return seal(services, purpose(companyId), text)
}

export function openFor(
  services: Services,
  companyId: number,
  sealed: string | null,
): string | undefined {
  return sealed ? unseal(services, purpose(companyId), sealed) : undefined
}
