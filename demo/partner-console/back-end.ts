import type { FastifyInstance } from 'fastify'
import { createSite } from '../launcher/site.ts'
import { addSignIn, type Technician } from './sign-in.ts'
import { sondeApi } from './sonde-api.ts'

interface Options {
  origin: string
  sondeUrl: string
  /** It opens every customer, so it never leaves this process. */
  partnerKey: string
  technicians: Technician[]
}

export function createBackEnd(options: Options): FastifyInstance {
  const { origin, sondeUrl, partnerKey, technicians } = options
  const site = createSite(import.meta.url, sondeUrl)
  const { app, page } = site
  const callSonde = sondeApi(sondeUrl, partnerKey)

  // A cookie says who asks, but not which page made them ask.
  app.addHook('onRequest', async (request, reply) => {
    if (request.method === 'POST' && request.headers.origin !== origin) {
      return reply.code(403).send({ error: `Only pages of ${origin} may ask` })
    }
  })
  const technicianOf = addSignIn(site, origin, technicians, async ({ email }) => {
    // Their other pages lose Sonde at once. If this fails, they do within ten minutes.
    await callSonde('POST', '/partner/revocations', { technician: email }).catch((error: Error) =>
      console.error(error.message),
    )
  })

  app.get('/', async (request, reply) => {
    const technician = technicianOf(request)
    if (!technician) return reply.redirect('/sign-in')
    return page(reply, 'console', { technician: technician.email })
  })

  // This page needs nothing from the back end: people sign in to Sonde on it.
  app.get('/desk', (_request, reply) => page(reply, 'desk'))

  app.get('/customers', async (request, reply) => {
    return technicianOf(request)?.customers ?? reply.code(401).send({ error: 'Sign in first' })
  })

  app.post<{ Params: { uuid: string } }>('/customers/:uuid/sonde-token', async (request, reply) => {
    const technician = technicianOf(request)
    if (!technician) return reply.code(401).send({ error: 'Sign in first' })

    // Sonde knows the provider's customers, but not which of them this person may see.
    const customer = technician.customers.find(({ uuid }) => uuid === request.params.uuid)
    if (!customer) return reply.code(404).send({ error: 'That is not one of your customers' })

    try {
      // The name for the audit log comes from the session, never from the page.
      const { msp_auth_token } = await callSonde<{ msp_auth_token: string }>(
        'POST',
        `/partner/companies/${customer.uuid}/tokens`,
        { technician: technician.email, embedded: true },
      )
      return { msp_auth_token }
    } catch (error) {
      console.error((error as Error).message)
      return reply.code(502).send({ error: 'Sonde gave no token' })
    }
  })

  return app
}
