import type { Tier } from '../../../../src/contract/rules/tiers.ts'
import {
  choiceSetting,
  listSetting,
  settingGroup,
  textSetting,
  urlSetting,
  type Setting,
} from '../../platform/settings/setting.ts'
import type { Settings } from '../../platform/settings/settings.ts'

const PAID_TIERS = ['insights', 'partner', 'defender'] as const
const MEASURES = ['machines', 'events', 'thousand_events'] as const

export type Measure = (typeof MEASURES)[number]

/** What each of the listing's dimensions stands for. */
function dimensionSetting<Value extends string>(
  name: string,
  values: readonly Value[],
): Setting<Map<string, Value>> {
  const expected = `DIMENSION=${values.join('|')}, with no dimension twice`
  const list = listSetting(name, expected, (text) => {
    const [, dimension, word] = /^([^=\s]+)\s*=\s*(\w+)$/.exec(text) ?? []
    const value = values.find((known) => known === word?.toLowerCase())
    return dimension && value ? ([dimension, value] as const) : undefined
  })
  return {
    ...list,
    fallback: new Map(),
    parse(text) {
      const pairs = list.parse(text)
      const dimensions = new Map(pairs)
      return dimensions.size === pairs?.length ? dimensions : undefined
    },
  }
}

export const marketplaceSettings = settingGroup({
  /** Turns the marketplace on. */
  productCode: textSetting('SONDE_AWS_PRODUCT_CODE', ''),
  region: {
    name: 'SONDE_AWS_REGION',
    expected: 'an AWS region, such as us-east-1',
    fallback: 'us-east-1',
    parse: (text: string) => (/^[a-z]+(-[a-z]+)+-\d+$/.test(text) ? text : undefined),
  },
  endpoint: urlSetting('SONDE_AWS_ENDPOINT'),
  entitlementEndpoint: urlSetting('SONDE_AWS_ENTITLEMENT_ENDPOINT'),
  listingUrl: urlSetting('SONDE_AWS_LISTING_URL'),
  landingUrl: urlSetting('SONDE_AWS_LANDING_URL'),
  /** With any, the listing sells contracts. */
  contract: dimensionSetting<Tier>('SONDE_AWS_CONTRACT', PAID_TIERS),
  /** With any, usage is metered. */
  usage: dimensionSetting('SONDE_AWS_USAGE', MEASURES),
  usageTier: choiceSetting<Tier>(
    'SONDE_AWS_USAGE_TIER',
    'defender',
    Object.fromEntries(PAID_TIERS.map((tier) => [tier, tier])),
  ),
  queueUrl: urlSetting('SONDE_AWS_QUEUE_URL'),
})

/** Until the operator says what the listing sells, a subscription is only linked. */
export function isListingDescribed(settings: Settings): boolean {
  const { productCode, contract, usage } = settings.read(marketplaceSettings)
  return productCode !== '' && contract.size + usage.size > 0
}
