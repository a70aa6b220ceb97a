import { msg } from '../../../src/core/i18n/message.ts'
import { pullBlockList } from '../../../src/core/wire/autopilot.ts'
import { getBlockRules } from '../../../src/core/wire/block-rules.ts'
import { admitAppliance } from '../collectors/appliances/link.ts'
import { refuseKey } from '../collectors/refuse-key.ts'
import { notFound } from '../http/refusal.ts'
import { route, type Call, type Route } from '../http/route.ts'
import { limit } from '../rate-limits/limit.ts'
import { hashSecret } from '../settings/sealing.ts'
import { blockedAddresses, blockedDomains } from './firewall-list.ts'
import { currentRules } from './rules.ts'

const FILES = new Map([
  ['domains.txt', blockedDomains],
  ['addresses.txt', blockedAddresses],
])
const PULLS = { name: 'block list', minutes: 15, perAccount: 600, perAddress: 3000 }
const WRONG_SECRET = msg('This block list address is wrong, or has been replaced')

/** Sets the ETag, and says whether the caller has that version. A proxy may have made it weak. */
function isUnchanged({ request, reply }: Pick<Call, 'request' | 'reply'>, tag: string): boolean {
  reply.header('etag', tag)
  return request.headers['if-none-match']?.includes(tag) ?? false
}

export const pullRoutes: Route[] = [
  route(getBlockRules, { access: 'key' }, async (call) => {
    const { companyId } = await admitAppliance(call)
    const { tag, read } = await currentRules(call.services, companyId)
    if (!isUnchanged(call, tag)) return read()
    // The dispatcher leaves alone a reply that the handler has sent.
    return call.reply.status(304).send() as never
  }),

  route(pullBlockList, { access: 'key', status: 200 }, async (call) => {
    const { services, params, reply } = call
    const list = await services.db
      .updateTable('block_lists')
      .set({ last_pulled_at: services.clock.now() })
      .where('secret_hash', '=', hashSecret(params.secret))
      .returning('company_id')
      .executeTakeFirst()
    if (!list) return refuseKey(call, 'invalid_key', WRONG_SECRET)
    const entriesOf = FILES.get(params.file)
    if (!entriesOf) throw notFound()
    await limit(call, PULLS, list.company_id)
    const lines = entriesOf(await (await currentRules(services, list.company_id)).read())
    const text = lines.map((line) => `${line}\n`).join('')
    if (isUnchanged(call, `"${hashSecret(text)}"`)) return reply.status(304).send() as never
    return reply.type('text/plain; charset=utf-8').send(text) as never
  }),
]
