import type { AlertSettings } from '../../../../src/contract/api/alerts.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { sendsMail } from '../../platform/mail/settings.ts'
import type { SignedIn } from '../../tenancy/access/route.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import { HOURLY_CAP, usersAmong } from './queue-mails.ts'
import { providerRules } from './routed-channels.ts'

export async function readPreferences({
  db,
  services,
}: Pick<Call, 'services'> & SignedIn): Promise<AlertSettings> {
  const stored = await db.selectFrom('alert_settings').selectAll().executeTakeFirst()
  const users = await usersAmong(db, stored?.recipients ?? [])
  return {
    recipients: users.map(({ id }) => id),
    lowest_severity: stored?.lowest_severity ?? 'low',
    health: stored?.health ?? true,
    provider_rules: await providerRules(db, db.companyId),
    hourly_cap: HOURLY_CAP,
    sends_mail: sendsMail(services),
  }
}

export async function savePreferences(
  call: Pick<Call, 'services' | 'ip'> & SignedIn,
  wanted: Pick<AlertSettings, 'recipients' | 'lowest_severity'> & { health?: boolean },
): Promise<void> {
  const { db, services } = call
  const { lowest_severity, health } = wanted
  const recipients = [...new Set(wanted.recipients)]
  const users = await usersAmong(db, recipients)
  if (users.length < recipients.length) {
    checkFields({
      recipients: msg(
        'Alerts can go only to users of this company who have confirmed their address',
      ),
    })
  }
  const settings = { recipients, lowest_severity, health }
  await db
    .insertInto('alert_settings')
    .values({ company_id: db.companyId, ...settings })
    .onConflict((conflict) => conflict.column('company_id').doUpdateSet(settings))
    .execute()
  const addresses = users.map(({ email }) => email).join(', ')
  await audit(call, 'alerts_changed', { recipients: addresses, lowest_severity })
  services.live.publish(db.companyId, ['company'])
}
