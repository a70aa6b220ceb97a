import { msg, type Message } from '../i18n/message.ts'

/** From the least to the most complete. */
export const TIERS = ['free', 'trial', 'insights', 'partner', 'defender'] as const

export type Tier = (typeof TIERS)[number]

/** A company's `billing_tier`. */
export const TIER_CODES: Record<Tier, number> = {
  free: 0,
  trial: 1,
  insights: 2,
  partner: 3,
  defender: 4,
}

const SECOND_DEFENDER_CODE = 5

export const KNOWN_CODES: number[] = [0, 1, 2, 3, 4, SECOND_DEFENDER_CODE]

export const TRIAL_DAYS = 14

export const CAPABILITIES = [
  'incidents',
  'endpoint-detail',
  'netflow',
  'spambox',
  'past-matching',
  'autopilot',
] as const

export type Capability = (typeof CAPABILITIES)[number]

const PAID = CAPABILITIES.filter((capability) => capability !== 'autopilot')

const INCLUDED: Record<Tier, readonly Capability[]> = {
  free: ['incidents'],
  trial: ['incidents', 'endpoint-detail'],
  insights: PAID,
  partner: PAID,
  defender: CAPABILITIES,
}

const TEXTS: Record<Tier, { name: Message; summary: Message }> = {
  free: { name: msg('Free'), summary: msg('Confirmed compromise visibility') },
  trial: {
    name: msg('Trial'),
    summary: msg('Asset-level visibility for a limited period of time'),
  },
  insights: { name: msg('Insights'), summary: msg('Extended compromise intelligence') },
  partner: { name: msg('Partner'), summary: msg('Helping organisations of all sizes together') },
  defender: { name: msg('Defender'), summary: msg('Automated response capabilities') },
}

export function isTier(word: string): word is Tier {
  return (TIERS as readonly string[]).includes(word)
}

/** Defender has two codes, and any unknown code is Free. */
export function tierOf(code: number): Tier {
  if (code === SECOND_DEFENDER_CODE) return 'defender'
  return TIERS.find((tier) => TIER_CODES[tier] === code) ?? 'free'
}

export function tierIncludes(tier: Tier, capability: Capability): boolean {
  return INCLUDED[tier].includes(capability)
}

export function describeTier(tier: Tier): { name: Message; summary: Message } {
  return TEXTS[tier]
}

export function isUpgrade(from: Tier, to: Tier): boolean {
  return TIERS.indexOf(to) > TIERS.indexOf(from)
}
