import { operatorCommand } from '../operator/command.ts'

export const command = operatorCommand({
  summary: 'Invite an admin to a company that has none',
  usage: `Usage: sonde invite-admin COMPANY EMAIL

COMPANY is an id from "sonde companies".`,
  takes: ['company', 'email'],
  async act(services, given) {
    const { companyNamed } = await import('../operator/find.ts')
    const { inviteMissingAdmin } = await import('../../tenancy/invitations/missing-admin.ts')
    const company = await companyNamed(services.db, given.company)
    const { email, invitation_link: link } = await inviteMissingAdmin(
      services,
      company,
      given.email,
    )
    const invited = `${email} is invited to be the admin of ${company.name}.`
    return link ? `${invited}\nNo mail server is set, so give them this link: ${link}` : invited
  },
})
