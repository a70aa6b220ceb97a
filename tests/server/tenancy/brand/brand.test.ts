import { expect, test } from 'vitest'
import { removeBrand, setBrand } from '../../../../src/contract/api/brand.ts'
import { inviteFirstAdmin, releaseCustomer } from '../../../../src/contract/api/customers.ts'
import { getUser } from '../../../../src/contract/api/user.ts'
import { readableAccent } from '../../../../src/contract/rules/brand.ts'
import { COLORS } from '../../../../src/core/theme/tokens.ts'
import { mailResetLink } from '../../../../server/src/tenancy/recovery/reset-link.ts'
import { mailingServer } from '../../../support/mail.ts'
import { PIXEL, providerWorld } from '../../../support/provider-world.ts'

const world = mailingServer()
const body = {
  name: 'North <IT>',
  accent: '#FFDD00',
  support_email: 'help@north.example',
  logo: PIXEL,
}
const brandOf = async ({ call, userId }) =>
  (await call(getUser, { params: { id: userId } })).company.brand

test('a customer sees its earliest branded provider, and a provider’s staff their own', async () => {
  const [north, south] = [await providerWorld(world.server), await providerWorld(world.server)]
  const admin = await (await north.addAdmin()).session()
  world.clock.advance(1000)
  await north.cast.supervise(south.provider, north.customer)
  expect(await brandOf(admin)).toBeUndefined()
  await (await south.manager()).call(setBrand, { body: { name: 'South' } })
  expect((await brandOf(admin)).name).toBe('South')
  const manager = await north.manager()
  await manager.call(setBrand, { body })
  const { name, logo_url } = await brandOf(admin)
  expect(name).toBe(body.name)
  const technician = await south.cast.session(south.user, north.customer, { readOnly: true })
  expect((await brandOf(technician)).name).toBe('South')

  const logo = await fetch(logo_url)
  expect(logo.headers.get('content-type')).toBe('image/png')
  expect(logo.headers.get('cross-origin-resource-policy')).toBe('cross-origin')
  expect(Buffer.from(await logo.arrayBuffer()).toString('base64')).toBe(PIXEL)
  await manager.call(releaseCustomer, { params: north.params })
  expect((await brandOf(admin)).name).toBe('South')
  await manager.call(removeBrand)
  expect((await fetch(logo_url)).status).toBe(404)
})

test('an invitation and a reset bear the brand, and no reply can pass their links on', async () => {
  const office = await providerWorld(world.server)
  const manager = await office.manager()
  await manager.call(setBrand, { body })
  await manager.call(inviteFirstAdmin, {
    params: office.params,
    body: { email: 'owner@example.test' },
  })
  const admin = await office.addAdmin()
  await mailResetLink(world.server.services, admin, undefined)
  const mails = [await world.smtp.next('owner@example.test'), await world.smtp.next(admin.email)]
  expect(mails[0]!.subject).toBe('You are invited to North <IT>')
  for (const mail of mails) {
    expect([mail.from?.name, mail.replyTo]).toEqual([body.name, undefined])
    expect(mail.text).toContain('help@north.example')
    expect(mail.html).toContain('North &#60;IT&#62;')
    expect(mail.html).not.toContain('Sonde')
    expect(mail.attachments.map(({ mimeType }) => mimeType)).toEqual(['image/png'])
  }
})

test.each([
  ['logo', btoa('<svg xmlns="http://www.w3.org/2000/svg"/>')],
  ['logo', Buffer.concat([Buffer.from(PIXEL, 'base64'), Buffer.alloc(102_400)]).toString('base64')],
  ['accent', 'red;}'],
  ['name', ' \n'],
  ['support_email', 'nobody'],
])('a bad %s is refused, and the brand stays', async (field, value) => {
  const manager = await (await providerWorld(world.server)).manager()
  const saved = await manager.call(setBrand, { body })
  await expect(manager.call(setBrand, { body: { ...body, [field]: value } })).rejects.toMatchObject(
    {
      failure: { errors: { [field]: [expect.any(String)] } },
    },
  )
  expect(await brandOf(manager)).toEqual(saved)
})

test('any accent can be read on every surface of both themes', () => {
  const level = (hex: string) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, at) => {
      const value = parseInt(hex.slice(1 + 2 * at, 3 + 2 * at), 16) / 255
      return sum + weight * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
    }, 0.05)
  const steps = ['00', '55', 'aa', 'ff']
  for (const given of steps.flatMap((r) =>
    steps.flatMap((g) => steps.map((b) => `#${r}${g}${b}`)),
  )) {
    for (const [scheme, theme] of (['light', 'dark'] as const).entries()) {
      for (const behind of ['canvas', 'surface', 'surfaceMuted', 'onAccent'] as const) {
        const levels = [readableAccent(given, theme), COLORS[behind][scheme]!].map(level)
        expect(Math.max(...levels) / Math.min(...levels)).toBeGreaterThanOrEqual(4.5)
      }
    }
  }
  expect(readableAccent('#0b5e3f', 'light')).toBe('#0b5e3f')
})
