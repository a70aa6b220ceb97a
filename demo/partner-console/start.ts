import { randomBytes } from 'node:crypto'
import { withCleanUp, type Example, type OnStop, type Settings } from '../launcher/example.ts'
import { reserveOrigin } from '../launcher/site.ts'
import { existingSonde, startSonde } from '../launcher/sonde.ts'
import { createBackEnd } from './back-end.ts'
import { setUpProvider } from './provider.ts'
import type { Technician } from './sign-in.ts'
import { sondeApi, type Customer } from './sonde-api.ts'

async function connect(
  { SONDE_URL, SONDE_PARTNER_KEY, ...settings }: Settings,
  origin: string,
  onStop: OnStop,
): Promise<{ sondeUrl: string; partnerKey: string }> {
  if (!SONDE_URL) {
    const sonde = await startSonde({ ...settings, SONDE_ALLOWED_ORIGINS: origin }, onStop)
    return { sondeUrl: sonde.url, partnerKey: await setUpProvider(sonde) }
  }
  if (!SONDE_PARTNER_KEY) {
    throw new Error('With SONDE_URL, set SONDE_PARTNER_KEY to the key made on its /customers page.')
  }
  return { sondeUrl: await existingSonde(SONDE_URL), partnerKey: SONDE_PARTNER_KEY }
}

export function startPartnerConsole(
  settings: Settings,
): Promise<Example & { technician: Technician }> {
  return withCleanUp(async (onStop) => {
    const { origin, serve } = await reserveOrigin(settings.DEMO_PORT || '8091', onStop)
    const { sondeUrl, partnerKey } = await connect(settings, origin, onStop)

    const partner = sondeApi(sondeUrl, partnerKey)
    const [, firstTwo] = await partner<[unknown, Customer[]]>('GET', '/partner/companies?items=2')
    if (firstTwo.length === 0) throw new Error(`Add a customer at ${sondeUrl}/customers first.`)
    const technician = {
      email: 'technician@lantern.example',
      password: randomBytes(12).toString('hex'),
      customers: firstTwo.map(({ uuid, name, external_id }) => ({ uuid, name, external_id })),
    }
    await serve(createBackEnd({ origin, sondeUrl, partnerKey, technicians: [technician] }))

    const instructions = [
      `The partner console is at ${origin}`,
      `  Email     ${technician.email}`,
      `  Password  ${technician.password}`,
      `It shows the Sonde at ${sondeUrl}`,
    ]
    return { url: origin, sondeUrl, technician, instructions }
  })
}
