import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import type { NewAccount, SignUpHook } from '../access/sign-up-hooks.ts'
import {
  findLicence,
  isLinked,
  link,
  UNKNOWN_SUBSCRIPTION,
  type LinkSource,
} from './subscriptions.ts'

const TAKEN = msg('Your account was not created because the subscription is already associated')

function refusal(status: number, code: string, reason: Message): Refusal {
  return new Refusal(status, code, reason, { base: [reason] })
}

async function sourceOf(account: NewAccount): Promise<LinkSource> {
  const { services, transaction: db, userId } = account
  const { email } = await db
    .selectFrom('users')
    .select('email')
    .where('id', '=', userId)
    .executeTakeFirstOrThrow()
  return { services: { ...services, db }, company: { id: db.companyId }, actor: email }
}

export const marketplaceSignUp: SignUpHook = {
  async created(account) {
    const { form, pending, transaction } = account
    if (!form.aws_subscription_uuid) return
    const source = await sourceOf(account)
    const licence = await findLicence(source.services, form.aws_subscription_uuid)
    if (!licence) throw refusal(404, 'unknown_subscription', UNKNOWN_SUBSCRIPTION)

    const isFree = pending
      ? !(await isLinked(source.services, licence))
      : await link(source, licence)
    if (!isFree) throw refusal(422, 'already_associated', TAKEN)
    if (!pending) return
    await transaction
      .insertInto('cloud_accounts')
      .values({ ...licence, company_id: transaction.companyId })
      .execute()
  },

  async confirmed(account) {
    const waiting = await account.transaction
      .selectFrom('cloud_accounts')
      .select(['license_arn', 'aws_account_id'])
      .where('linked_at', 'is', null)
      .execute()
    for (const licence of waiting) await link(await sourceOf(account), licence)
  },
}
