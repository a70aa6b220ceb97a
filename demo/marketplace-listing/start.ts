import { withCleanUp, type Example, type OnStop, type Settings } from '../launcher/example.ts'
import { createSite, reserveOrigin } from '../launcher/site.ts'
import { existingSonde, startSonde } from '../launcher/sonde.ts'
import { DUMMY_AWS_CREDENTIALS, startMetering } from './aws-stand-in/metering.ts'
import { createStorefront } from './aws-stand-in/storefront.ts'

/** Starts a Sonde that sells through the stand-in for AWS, and returns its address. */
async function startSeller(settings: Settings, listing: string, onStop: OnStop): Promise<string> {
  const storefront = await reserveOrigin('0', onStop)
  const metering = await startMetering()
  onStop(metering.stop)

  const sellerSettings = {
    SONDE_ALLOWED_ORIGINS: listing,
    SONDE_AWS_CONTRACT: 'defender=defender',
    SONDE_AWS_LANDING_URL: `${listing}/`,
    SONDE_AWS_LISTING_URL: storefront.origin,
    SONDE_SOC2_URL: `${listing}/legal#soc2`,
    SONDE_TERMS_URL: `${listing}/legal#terms`,
    SONDE_PRIVACY_URL: `${listing}/legal#privacy`,
  }
  const { url } = await startSonde(
    { ...settings, ...sellerSettings, ...metering.settings, ...DUMMY_AWS_CREDENTIALS },
    onStop,
  )
  await storefront.serve(createStorefront(url, metering))
  return url
}

export function startMarketplaceListing(settings: Settings): Promise<Example> {
  return withCleanUp(async (onStop) => {
    const { origin, serve } = await reserveOrigin(settings.DEMO_PORT || '8092', onStop)
    const sondeUrl = settings.SONDE_URL
      ? await existingSonde(settings.SONDE_URL)
      : await startSeller(settings, origin, onStop)

    const { app, page } = createSite(import.meta.url, sondeUrl)
    app.get('/', (_request, reply) => page(reply, 'listing', { origin }))
    app.get('/legal', (_request, reply) => page(reply, 'legal'))
    await serve(app)

    const instructions = [
      `The marketplace listing is at ${origin}`,
      `It activates accounts in the Sonde at ${sondeUrl}`,
      settings.SONDE_URL
        ? `That server needs SONDE_ALLOWED_ORIGINS and SONDE_AWS_LANDING_URL set to ${origin}`
        : 'Subscribe leads to a local stand-in for AWS. Nothing is bought.',
    ]
    return { url: origin, sondeUrl, instructions }
  })
}
