import { randomBytes } from 'node:crypto'
import { withCleanUp, type Example, type OnStop, type Settings } from '../launcher/example.ts'
import { reserveOrigin } from '../launcher/site.ts'
import { existingSonde, startSonde } from '../launcher/sonde.ts'
import { createBackEnd } from './back-end.ts'
import { setUpProvider, type Credentials } from './provider.ts'
import type { Technician } from './sign-in.ts'
import { sondeApi, type Customer } from './sonde-api.ts'

async function connect(
  { SONDE_URL, SONDE_PARTNER_KEY, ...settings }: Settings,
  origin: string,
  onStop: OnStop,
): Promise<{ sondeUrl: string; partnerKey: string; manager?: Credentials }> {
  if (!SONDE_URL) {
    const sonde = await startSonde(settings, onStop)
    return { sondeUrl: sonde.url, ...(await setUpProvider(sonde, origin)) }
  }
  if (!SONDE_PARTNER_KEY) {
    throw new Error(
      'With SONDE_URL, set SONDE_PARTNER_KEY to the key made on its /settings/provider page.',
    )
  }
  return { sondeUrl: await existingSonde(SONDE_URL), partnerKey: SONDE_PARTNER_KEY }
}

export function startPartnerConsole(
  settings: Settings,
): Promise<Example & { technician: Technician; manager?: Credentials }> {
  return withCleanUp(async (onStop) => {
    const { origin, serve } = await reserveOrigin(settings.DEMO_PORT || '8091', onStop)
    const { sondeUrl, partnerKey, manager } = await connect(settings, origin, onStop)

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
      `Its service desk, with Sonde's own login, is at ${origin}/desk`,
      ...(manager ? [`  Email     ${manager.email}`, `  Password  ${manager.password}`] : []),
      `It shows the Sonde at ${sondeUrl}`,
    ]
    return { url: origin, sondeUrl, technician, manager, instructions }
  })
}
