import { operatorCommand } from '../operator/command.ts'

export const command = operatorCommand({
  summary: 'Make a user a customer manager',
  usage: `Usage: sonde make-manager EMAIL [--force | --undo]

  --force   even if that leaves their company with no admin
  --undo    make a customer manager an admin of their own company`,
  takes: ['email'],
  options: { force: { type: 'boolean' }, undo: { type: 'boolean' } },
  async act(services, { email }, { force, undo }) {
    const { userNamed } = await import('../operator/find.ts')
    const { makeManager, unmakeManager } = await import('../../tenancy/providers/managers.ts')
    const user = await userNamed(services.db, email)
    if (!undo) {
      await makeManager(services, user, force === true)
      return `${user.email} is a customer manager.`
    }
    const companies = await unmakeManager(services, user)
    const ended = ` What they set up or saw was ended. Companies affected: ${companies}. Their admins are told what to set up again.`
    return `${user.email} is an admin.${companies > 0 ? ended : ''}`
  },
})
