import type { SignInHooks } from '../access/sign-in-hooks.ts'
import { forCompany } from '../companies/company-db.ts'
import { hasPasskey, isRequired } from './factors.ts'
import { issueEnrolmentToken, spendTicket } from './first-enrolment.ts'
import { spendCode, wrongCode } from './spend-code.ts'

export const secondFactorSignIn: SignInHooks = {
  async secondFactor({ call, code }, account) {
    const { services } = call
    const hasApp = account.otp_required_for_login
    if (!hasApp) {
      const db = forCompany(services.db, account.company_id)
      if (!(await isRequired(db))) return
      if (!(await hasPasskey(db, account.id))) {
        const needs = { enrolment_token: await issueEnrolmentToken(services, account) }
        return { status: 202, body: { is2FA: true, needs } }
      }
    }
    if (!code) return { status: 202, body: { is2FA: true, needs: hasApp ? undefined : {} } }
    if (await spendTicket(services, account, code)) return
    if (!(await spendCode(call, account, code))) throw wrongCode(401)
  },
}
