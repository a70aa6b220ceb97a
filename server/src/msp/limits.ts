import type { Call } from '../http/route.ts'
import { limit } from '../rate-limits/limit.ts'

const QUOTAS = {
  companies: { most: 2000, minutes: 60 },
  /** Each may cause a mail. */
  requests: { most: 200, minutes: 60 },
  tokens: { most: 3000, minutes: 1 },
}

/** Counts one use against a provider's quota, or refuses with 429. */
export async function spendQuota(
  call: Pick<Call, 'services' | 'ip'>,
  quota: keyof typeof QUOTAS,
  providerId: number,
): Promise<void> {
  const { most, minutes } = QUOTAS[quota]
  // Several providers may call from one hosting company's address.
  const rule = { name: `partner ${quota}`, minutes, perAccount: most, perAddress: most * 10 }
  await limit(call, rule, providerId)
}
