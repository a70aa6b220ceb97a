import { msg } from '../../contract/i18n/message.ts'
import { createLoader, type LoadContext, type Loader } from '../runtime/loader/loader.ts'
import type { Severity } from '../../contract/rules/incidents.ts'
import type { Session } from '../runtime/session/types.ts'
import { splitEntries } from '../runtime/forms/entries.ts'
import { createSettingsForm, type SettingsForm } from '../runtime/forms/settings-form.ts'
import { isOwner } from '../runtime/forms/permissions.ts'
import { reloaded } from '../runtime/forms/reloaded.ts'
import {
  getAlertSettings,
  MAX_RECIPIENTS,
  updateAlertSettings,
  type AlertSettings,
} from '../../contract/api/alerts.ts'
import { listMembers, type Member } from '../../contract/api/members.ts'
import { MAX_PAGE_SIZE } from '../../contract/api/paging.ts'

export interface MailSettings extends AlertSettings {
  /** Absent for those who may not list the company's users. */
  members?: Member[]
}

export interface MailAlerts extends Loader<MailSettings> {
  /** `recipients` holds user ids, separated by commas. `health` is `true` or `false`. */
  form: SettingsForm<'recipients' | 'lowest_severity' | 'health'>
}

async function everyMember({ call }: LoadContext): Promise<Member[]> {
  const members: Member[] = []
  for (let page = 1; ; page++) {
    const [{ pages }, items] = await call(listMembers, { query: { page, items: MAX_PAGE_SIZE } })
    members.push(...items)
    if (page >= pages) return members
  }
}

export function createMailAlerts(session: Session): MailAlerts {
  const loader = createLoader(session, {
    topics: ['company', 'users', 'webhooks'],
    async load(context): Promise<MailSettings> {
      const [settings, members] = await Promise.all([
        context.call(getAlertSettings),
        isOwner(session.$user.get()) ? everyMember(context) : undefined,
      ])
      return { ...settings, members }
    },
  })
  const form = createSettingsForm(session, {
    rules: {
      recipients: (ids) =>
        splitEntries(ids).length > MAX_RECIPIENTS
          ? msg('Choose at most {limit} recipients', { limit: MAX_RECIPIENTS })
          : undefined,
      lowest_severity: null,
      health: null,
    },
    async save(values) {
      const alerts = {
        recipients: splitEntries(values.recipients).map(Number),
        lowest_severity: values.lowest_severity as Severity,
        health: values.health !== 'false',
      }
      await session.call(updateAlertSettings, { body: { alerts } })
      await reloaded(loader)
    },
  })
  return { ...loader, form }
}
