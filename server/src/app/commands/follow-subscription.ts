import { quoted } from '../../platform/logging/table.ts'
import { StartupError } from '../../platform/process/startup-error.ts'
import { operatorCommand } from '../operator/command.ts'

export const command = operatorCommand({
  summary: "Let an earlier marketplace subscription set its company's tier",
  usage: `Usage: sonde follow-subscription COMPANY

  COMPANY   its id or uuid, or the address of one of its users

Its usage is then metered. If the subscription has ended, the company becomes Free.`,
  takes: ['company'],
  async act(services, given) {
    const { companyNamed } = await import('../operator/find.ts')
    const { followSubscriptions } = await import('../../pipeline/subscriptions/follow.ts')
    const company = await companyNamed(services.db, given.company)
    if ((await followSubscriptions(services, company.id)) === 0) {
      throw new StartupError(
        `${quoted(company.name)} has no subscription that is not followed yet.`,
      )
    }
    return `The tier of ${quoted(company.name)} now follows its subscription.`
  },
})
