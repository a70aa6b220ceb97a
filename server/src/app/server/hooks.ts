import { reattributeLeads } from '../../detection/leads/reattribute.ts'
import { reviewSignIn } from '../../detection/unusual-login/review-sign-in.ts'
import { reattributeFindings } from '../../incidents/store/reattribute.ts'
import { renameAssignee } from '../../incidents/store/rename-assignee.ts'
import { deleteCompany } from '../../pipeline/deletion/delete-company.ts'
import type { Hooks } from '../../platform/services/services.ts'
import { alertsSignUp } from '../../response/alerts/first-admin.ts'
import { countBeforeLeaving } from '../../reports/usage/count.ts'
import { queueMails } from '../../response/alerts/queue-mails.ts'
import { noteFeedOutcome } from '../../response/notifications/health.ts'
import { queueWebhooks } from '../../response/webhooks/queue-events.ts'
import { confirmationSignIn } from '../../tenancy/accounts/confirmation/sign-in-hooks.ts'
import { letterheadOfMail } from '../../tenancy/brand/find.ts'
import { marketplaceSignUp } from '../../tenancy/marketplace/sign-up-hook.ts'
import { operatorSignUp } from '../../tenancy/operator/sign-up-hook.ts'
import { secondFactorSignIn } from '../../tenancy/second-factor/sign-in-hooks.ts'
import { requiredSso } from '../../tenancy/sso/sign-in-hooks.ts'
import { OFFBOARDING_KINDS } from './offboarding-kinds.ts'

/** Where a layer calls one above it. Anything that can wait is a job instead. */
export const HOOKS: Hooks = {
  signUp: [marketplaceSignUp, operatorSignUp, alertsSignUp],
  signIn: [confirmationSignIn, secondFactorSignIn, requiredSso],
  signedIn: reviewSignIn,
  feedChecked: noteFeedOutcome,
  offboardingKinds: OFFBOARDING_KINDS,
  letterheadOfMail,
  customerLeaving: countBeforeLeaving,
  deleteCompany,
  addressChanged: renameAssignee,
  async holdersChanged(db, services, changes) {
    await reattributeFindings(db, services, changes)
    await reattributeLeads(db, changes)
  },
  async incidentsChanged(...change) {
    await queueMails(...change)
    await queueWebhooks(...change)
  },
}
