import { Refusal } from '../../platform/http/refusal.ts'
import { translate } from '../../platform/http/translation.ts'
import { mailer } from '../../platform/mail/mailer.ts'
import { StartupError } from '../../platform/process/startup-error.ts'
import type { Services } from '../../platform/services/services.ts'
import { audit } from '../audit/audit.ts'
import { forCompany } from '../companies/company-db.ts'
import type { CompanyRow } from '../companies/tables.ts'
import { invite, type MadeInvitation } from './invite.ts'

/** The operator's way back into a company that its provider has left. Replaces earlier invitations. */
export async function inviteMissingAdmin(
  services: Services,
  company: CompanyRow,
  address: string,
): Promise<MadeInvitation> {
  try {
    return await forCompany(services.db, company.id).inTransaction(async (db) => {
      const admin = await db
        .selectFrom('users')
        .select('email')
        .where('role', '=', 'admin')
        .executeTakeFirst()
      if (admin) throw new StartupError(`${admin.email} is its admin, and invites its users.`)
      await db.deleteFrom('invitations').execute()
      const within = { ...services, db }
      const invitation = await invite(within, company, {
        email: address,
        role: 'admin',
        language: 'en',
        invited_by: services.use(mailer).brand,
      })
      await audit({ services: within, company, actor: 'operator' }, 'invitation_sent', {
        email: invitation.email,
        role: invitation.role,
      })
      return invitation
    })
  } catch (error) {
    throw error instanceof Refusal ? new StartupError(translate('en', error.reason)) : error
  }
}
