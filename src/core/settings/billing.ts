import { msg } from '../../contract/i18n/message.ts'
import { createLoader, type Loader } from '../runtime/loader/loader.ts'
import type { Tier } from '../../contract/rules/tiers.ts'
import { validateText } from '../../contract/rules/validation.ts'
import type { Session } from '../runtime/session/types.ts'
import {
  getBilling,
  MAX_NOTE_LENGTH,
  requestUpgrade,
  withdrawUpgradeRequest,
  type Billing,
} from '../../contract/api/billing.ts'
import { getCloudAccount, type CloudAccount } from '../../contract/api/cloud-account.ts'
import { createSettingsForm, type SettingsForm } from '../runtime/forms/settings-form.ts'
import { reloaded } from '../runtime/forms/reloaded.ts'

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

export function createCloudAccounts(session: Session): Loader<CloudAccount[]> {
  return createLoader(session, {
    topics: ['company'],
    load: async ({ call }) => (await call(getCloudAccount)).cloud_accounts,
  })
}
