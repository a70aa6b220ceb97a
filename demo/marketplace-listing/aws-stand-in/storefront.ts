import type { FastifyInstance } from 'fastify'
import { createSite } from '../../launcher/site.ts'
import { BUYER_ACCOUNT, type Metering } from './metering.ts'

/** Stands in for AWS Marketplace's pages: subscribe, then post the token to the seller. */
export function createStorefront(sondeUrl: string, metering: Metering): FastifyInstance {
  const { app, page } = createSite(import.meta.url, sondeUrl)
  app.get('/', (_request, reply) => page(reply, 'offer', { account: BUYER_ACCOUNT }))
  app.post('/', (_request, reply) => page(reply, 'subscribed', { token: metering.buy() }))
  return app
}
