import { msg } from '../../contract/i18n/message.ts'
import { createLoader, type Loader } from '../runtime/loader/loader.ts'
import { validateOrigins } from '../../contract/rules/origins.ts'
import { validateText } from '../../contract/rules/validation.ts'
import type { Session } from '../runtime/session/types.ts'
import { setCollectorApiKey } from '../runtime/session/user-updates.ts'
import {
  getAllowedOrigins,
  getCollectorKey,
  getCompany,
  rotateCollectorKey,
  setAllowedOrigins,
  updateCompany,
} from '../../contract/api/company-settings.ts'
import type { Company } from '../../contract/api/user.ts'
import { splitEntries } from '../runtime/forms/entries.ts'
import { createSettingsForm, type SettingsForm } from '../runtime/forms/settings-form.ts'
import { reloaded } from '../runtime/forms/reloaded.ts'

export interface CompanyDetails extends Loader<Company> {
  form: SettingsForm<'name' | 'time_zone' | 'provided_country'>
}

export function createCompanyDetails(session: Session): CompanyDetails {
  const loader = createLoader(session, {
    topics: ['company'],
    load: ({ call }) => call(getCompany),
  })
  const form = createSettingsForm(session, {
    rules: {
      name: (name) => validateText(name, msg('Company name')),
      time_zone: null,
      provided_country: null,
    },
    async save(_, company) {
      await session.call(updateCompany, { body: { company } })
      await Promise.all([reloaded(loader), session.check()])
    },
  })
  return { ...loader, form }
}

interface CollectorKey extends Loader<string | null> {
  /** Rejects with an `ApiError`. */
  rotate(): Promise<void>
}

export function createCollectorKey(session: Session): CollectorKey {
  const loader = createLoader(session, {
    topics: ['company'],
    load: async ({ call }) => (await call(getCollectorKey)).custom_collector_api_key,
  })
  return {
    ...loader,
    async rotate() {
      const { custom_collector_api_key: key } = await session.call(rotateCollectorKey)
      setCollectorApiKey(session, key)
      await reloaded(loader)
    },
  }
}

export interface AllowedOrigins extends Loader<string[]> {
  /** Its field holds one origin a line. */
  form: SettingsForm<'allowed_origins'>
}

/** Always those of the user's own company. */
export function createAllowedOrigins(session: Session): AllowedOrigins {
  const own = (): { companyId?: number } => ({ companyId: session.$user.get()?.company.id })
  const loader = createLoader(session, {
    topics: ['company'],
    load: async ({ call }) => (await call(getAllowedOrigins, { params: own() })).allowed_origins,
  })
  const form = createSettingsForm(session, {
    rules: { allowed_origins: (text) => validateOrigins(splitEntries(text)) },
    async save({ allowed_origins: text }) {
      await session.call(setAllowedOrigins, {
        params: own(),
        body: { allowed_origins: splitEntries(text) },
      })
      await reloaded(loader)
    },
  })
  return { ...loader, form }
}
