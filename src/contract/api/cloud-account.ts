import { array, enums, nullable, string, type, type Infer } from 'superstruct'
import { TIERS } from '../rules/tiers.ts'
import { endpoint } from './endpoint.ts'

const subscriptionState = enums(['unconfirmed', 'active', 'expired', 'ended'])

export type SubscriptionState = Infer<typeof subscriptionState>

const cloudAccount = type({
  uuid: string(),
  /** Always `linked`. Whether it is still paid for is in `state`. */
  status: string(),
  aws_account_id: string(),
  linked_at: string(),
  state: subscriptionState,
  /** What it pays for, while it is active. */
  tier: nullable(enums(TIERS)),
  /** When a contract renews or expires. */
  expires_at: nullable(string()),
  ended_at: nullable(string()),
  /** When AWS last told its state. */
  checked_at: nullable(string()),
})

export type CloudAccount = Infer<typeof cloudAccount>

/** The marketplace subscription that the company linked last, and all of them, newest first. */
export const getCloudAccount = endpoint({
  method: 'GET',
  path: '/companies/:companyUuid/cloud-account',
  reply: type({ cloud_account: nullable(cloudAccount), cloud_accounts: array(cloudAccount) }),
})
