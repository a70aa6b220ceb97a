import { msg } from '../i18n/message.ts'
import { createLoader, type Loader } from '../loader/loader.ts'
import type { Tier } from '../rules/tiers.ts'
import { validateText } from '../rules/validation.ts'
import type { Session } from '../session/types.ts'
import {
  getBilling,
  MAX_NOTE_LENGTH,
  requestUpgrade,
  withdrawUpgradeRequest,
  type Billing,
} from '../wire/billing.ts'
import { getCloudAccount, type CloudAccount } from '../wire/cloud-account.ts'
import { createSettingsForm, type SettingsForm } from './form.ts'
import { reloaded } from './reloaded.ts'

export interface Plan extends Loader<Billing> {
  /** Rejects with an `ApiError`. */
  withdraw(): Promise<void>
}

export function createPlan(session: Session): Plan {
  const loader = createLoader(session, {
    topics: ['company'],
    load: ({ call }) => call(getBilling),
  })
  return {
    ...loader,
    withdraw: () => session.call(withdrawUpgradeRequest).then(() => reloaded(loader)),
  }
}

export function createUpgradeForm(session: Session, plan: Plan, tier: Tier): SettingsForm<'note'> {
  return createSettingsForm(session, {
    rules: { note: (note) => validateText(note, msg('Note'), { min: 0, max: MAX_NOTE_LENGTH }) },
    async save({ note }) {
      await session.call(requestUpgrade, { body: { upgrade_request: { tier, note } } })
      await reloaded(plan)
    },
  })
}

export function createCloudAccount(session: Session): Loader<CloudAccount | null> {
  return createLoader(session, {
    topics: ['company'],
    load: async ({ call }) => (await call(getCloudAccount)).cloud_account,
  })
}
