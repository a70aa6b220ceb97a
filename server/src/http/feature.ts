import { checkOrigin } from '../../../src/core/wire/origin-check.ts'
import type { Feature } from '../feature.ts'
import { VERSION } from '../version.ts'
import { isOriginAllowed, isOriginKnown } from './origins.ts'
import { route } from './route.ts'

/** With a token, for that token. Without one, whether the operator or any company lists the page. */
const originCheck = route(checkOrigin, { access: 'public', anyOrigin: true }, async (call) => {
  const { services, request, caller } = call
  const allowed = caller
    ? isOriginAllowed(services, request, caller)
    : await isOriginKnown(services, request)
  return { allowed, version: VERSION }
})

export const feature: Feature = { routes: [originCheck] }
