import { choiceSetting, settingGroup } from '../settings/setting.ts'

const TIER_CODES = { free: 0, trial: 1, insights: 2, partner: 3, defender: 4 }

export const companySettings = settingGroup({
  defaultTier: choiceSetting('SONDE_DEFAULT_TIER', TIER_CODES.defender, TIER_CODES),
})
