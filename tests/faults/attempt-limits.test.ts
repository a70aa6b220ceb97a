import pg from 'pg'
import { expect, onTestFinished, test } from 'vitest'
import { createAccount } from '../support/api.ts'
import { DUMMY_AWS_CREDENTIALS, startMetering } from '../support/aws-metering.ts'
import { startUpstream } from '../support/dns.ts'
import { createPartner } from '../support/partner.ts'
import { RATES } from './limits/attempts.ts'
import { expectBoundedMemory, MEMORY_CAP } from './limits/memory.ts'
import { startOnPostgres } from './support/databases.ts'

const [HERE, THERE] = ['192.0.2.1', '192.0.2.2'].map((ip) => ({ 'x-forwarded-for': ip }))

test.runIf(process.platform === 'linux')(
  'each kind of attempt is taken up to its stated rate, and refused just past it',
  async () => {
    const [aws, upstream] = [await startMetering(), await startUpstream()]
    onTestFinished(() => Promise.all([aws.stop(), upstream.stop()]).then(() => {}))
    const product = await startOnPostgres({
      ...MEMORY_CAP,
      ...DUMMY_AWS_CREDENTIALS,
      ...aws.settings,
      SONDE_DNS_UPSTREAM: upstream.address,
      SONDE_TRUSTED_PROXIES: '127.0.0.1',
      SONDE_OUTBOUND_ALLOW: '127.0.0.1',
    })
    const database = new pg.Client(product.env.SONDE_DATABASE_URL)
    await database.connect()
    onTestFinished(() => database.end())
    const [admin, partner] = [await createAccount(product.url), await createPartner(product)]

    let tried = 0
    for (const { name, minutes, perAccount, perAddress, prepare } of RATES) {
      const attempt = await prepare({ product, admin, partner, aws })
      // After an attempt from each address, their counts are 1 and the account's is 2.
      for (const [count, most] of [perAddress, perAccount].entries()) {
        if (!most) continue
        await database.query('delete from attempt_counts')
        const refusals = [await attempt(HERE), await attempt(THERE)]
        const { rows } = await database.query(
          `update attempt_counts set attempts = $1 where attempts = $2
          returning ceil(extract(epoch from resets_at - now()) / 60)::int as minutes`,
          [most - 1, count + 1],
        )
        refusals.push(await attempt(HERE), await attempt(HERE), await attempt(THERE))
        const isOfAccount = count === 1
        expect.soft({ ...rows[0], refusals }, `${most} ${name}`).toEqual({
          minutes,
          refusals: [false, false, false, true, isOfAccount],
        })
        tried++
      }
    }
    expectBoundedMemory(product.pid()!, tried)
  },
)
