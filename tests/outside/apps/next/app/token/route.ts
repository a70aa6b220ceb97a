import { createClient } from 'sonde-elements/core'

export async function POST() {
  const sonde = createClient({ apiBase: process.env.SONDE_URL!, apiKey: process.env.PARTNER_KEY })
  const { msp_auth_token } = await sonde.createMspToken({
    params: { customer: process.env.CUSTOMER! },
    body: { technician: 'Test Technician', embedded: true },
  })
  return new Response(msp_auth_token)
}
