import * as api from '../../contract/api/provider-applications.ts'
import { createSettingsForm, type SettingsForm } from '../runtime/forms/settings-form.ts'
import { createLoader, type Loader } from '../runtime/loader/loader.ts'
import type { Session } from '../runtime/session/types.ts'

export interface OwnApplication extends Loader<api.ProviderStanding> {
  form: SettingsForm<'note'>
  /** Rejects with an `ApiError`. */
  withdraw(): Promise<void>
}

export function createOwnApplication(session: Session): OwnApplication {
  const loader = createLoader(session, {
    topics: ['company'],
    load: async ({ call }) => (await call(api.getProviderApplication)).status,
  })
  const form = createSettingsForm(session, {
    rules: { note: null },
    async save(body) {
      await session.call(api.applyAsProvider, { body })
      // The operator is a customer manager at once.
      await session.check()
      loader.reload()
    },
  })
  const withdraw = (): Promise<void> =>
    session.call(api.withdrawProviderApplication).then(loader.reload)
  return { ...loader, form, withdraw }
}

/** For the operator. Each action rejects with an `ApiError`. */
export interface Applications extends Loader<api.ProviderApplication[]> {
  approve(companyId: number): Promise<void>
  decline(companyId: number): Promise<void>
}

export function createApplications(session: Session): Applications {
  const loader = createLoader(session, {
    topics: ['company'],
    load: async ({ call }) => (await call(api.listProviderApplications)).applications,
  })
  return {
    ...loader,
    approve: (applicant) =>
      session.call(api.approveProvider, { params: { applicant } }).then(loader.reload),
    decline: (applicant) =>
      session.call(api.declineProvider, { params: { applicant } }).then(loader.reload),
  }
}
