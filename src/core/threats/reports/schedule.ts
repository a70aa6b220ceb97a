import * as api from '../../../contract/api/reports.ts'
import { DEFAULT_LANGUAGE, matchLanguage } from '../../../contract/i18n/languages.ts'
import { splitEntries } from '../../runtime/forms/entries.ts'
import { reloaded } from '../../runtime/forms/reloaded.ts'
import {
  createSettingsForm,
  type SettingsForm,
  type Values,
} from '../../runtime/forms/settings-form.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import type { Session } from '../../runtime/session/types.ts'

type Field = keyof api.ReportSchedule

export interface ScheduleControl extends Loader<api.ReportSettings> {
  /** The frequency `inherit` stands for the provider's default. */
  form: SettingsForm<Field>
}

export function scheduleValues(
  { schedule, inherited }: api.ReportSettings,
  language: string,
): Values<Field> {
  return {
    frequency: schedule?.frequency ?? (inherited ? 'inherit' : 'off'),
    to_admins: String(schedule?.to_admins ?? true),
    recipients: schedule?.recipients.join('\n') ?? '',
    language: schedule?.language ?? matchLanguage(language) ?? DEFAULT_LANGUAGE,
  }
}

/** Of the company that is shown or, with `forCustomers`, a provider's default for its customers. */
export function createSchedule(session: Session, forCustomers: boolean): ScheduleControl {
  const loader = createLoader(session, {
    topics: ['company', 'users'],
    load: async ({ call }) =>
      forCustomers
        ? { ...(await call(api.getDefaultReportSchedule)), inherited: null }
        : call(api.getReportSettings),
  })
  const form = createSettingsForm<Field>(session, {
    rules: { frequency: null, language: null, to_admins: null, recipients: null },
    async save(values) {
      const body: api.ReportSchedule = {
        frequency: api.FREQUENCIES.find((known) => known === values.frequency) ?? 'off',
        to_admins: values.to_admins === 'true',
        recipients: splitEntries(values.recipients),
        language: matchLanguage(values.language) ?? DEFAULT_LANGUAGE,
      }
      if (forCustomers) await session.call(api.setDefaultReportSchedule, { body })
      else if (values.frequency === 'inherit') await session.call(api.removeReportSchedule)
      else await session.call(api.setReportSchedule, { body })
      await reloaded(loader)
    },
  })
  return { ...loader, form }
}
