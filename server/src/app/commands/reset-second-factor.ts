import { operatorCommand } from '../operator/command.ts'

export const command = operatorCommand({
  summary: "Turn a user's second factor off",
  usage: `Usage: sonde reset-second-factor EMAIL

For someone who has lost both their device and their backup codes. Their passkeys are
removed too, and their sessions end.`,
  takes: ['email'],
  async act(services, { email }) {
    const { userNamed } = await import('../operator/find.ts')
    const { resetSecondFactor } = await import('../../tenancy/second-factor/reset.ts')
    const user = await userNamed(services.db, email)
    if (!(await resetSecondFactor(services, user))) return `${user.email} has no second factor.`
    services.live.publish(user.company_id, ['users'])
    return `${user.email} now signs in without a second factor, and can set up a new one.`
  },
})
