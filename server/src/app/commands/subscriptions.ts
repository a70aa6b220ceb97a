import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { quoted, table } from '../../platform/logging/table.ts'
import { operatorCommand } from '../operator/command.ts'

export const command = operatorCommand({
  summary: 'List the marketplace subscriptions',
  usage: `Usage: sonde subscriptions

One that is not followed sets no tier and is not metered: see "sonde follow-subscription".`,
  takes: [],
  async act({ db }) {
    const subscriptions = await acrossCompanies(db)
      .selectFrom('cloud_accounts')
      .innerJoin('companies', 'companies.id', 'cloud_accounts.company_id')
      .select(['id', 'name', 'aws_account_id', 'state', 'tier', 'followed'])
      .where('linked_at', 'is not', null)
      .orderBy('linked_at')
      .execute()
    if (subscriptions.length === 0) return 'No subscription is linked.'
    const rows = subscriptions.map(({ id, name, aws_account_id, state, tier, followed }) => [
      id,
      aws_account_id,
      state,
      tier ?? '-',
      followed ? 'yes' : 'no',
      quoted(name),
    ])
    return table(['ID', 'AWS ACCOUNT', 'STATE', 'PAYS FOR', 'FOLLOWED', 'COMPANY'], rows)
  },
})
