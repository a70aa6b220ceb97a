import { expect, test } from 'vitest'
import { createUpload, sendUpload } from '../../src/contract/api/uploads.ts'
import { expectAccessible } from '../support/accessible-page.ts'
import { createAccount } from '../support/api.ts'
import { createRandom, LETTERS } from '../support/office/random.ts'
import { partnerSite, submitLogin } from '../support/partner-page.ts'

const partner = partnerSite()

test('a DGA incident lists the events of the name that resolved', async () => {
  const random = createRandom(3)
  const start = Date.now() / 1000 - 3600
  const records = Array.from({ length: 200 }, (_, n) => ({
    ts: start + n,
    uid: `C${n}`,
    'id.orig_h': '10.0.0.5',
    'id.resp_h': '10.0.0.53',
    query: `${random.text(LETTERS, 16)}.example`,
    qtype_name: 'A',
    ...(n === 120
      ? { rcode_name: 'NOERROR', answers: ['203.0.113.9'] }
      : { rcode_name: 'NXDOMAIN' }),
  }))
  const file = Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(''))
  const admin = await createAccount(partner.product.url)
  const upload = { name: 'dns.log', size: file.length, kind: 'log' } as const
  const { id } = await admin.call(createUpload, { body: { upload } })
  await admin.call(sendUpload, { params: { uuid: id }, file })

  const { page, exceptions } = await partner.open(
    '<sonde-login></sonde-login><sonde-incidents></sonde-incidents>',
    { options: { reducedMotion: 'reduce', viewport: { width: 375, height: 800 } } },
  )
  await submitLogin(page, admin)
  await page.getByRole('button', { name: /^Investigate DGA/ }).click()
  const label = records[120]!.query.split('.')[0]!
  await page.getByRole('heading', { name: new RegExp(`controller: ${label}`) }).waitFor()
  await page.getByRole('row', { name: new RegExp(label) }).waitFor()
  await page
    .getByRole('row', { name: /NXDOMAIN/ })
    .first()
    .waitFor()
  await expectAccessible(page, 'sonde-incidents')
  expect(exceptions).toEqual([])
})
