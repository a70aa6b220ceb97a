import { requestPasswordReset } from '../../../../src/contract/api/recovery.ts'
import type { Start } from '../../platform/services/services.ts'
import { route, type Route } from '../access/route.ts'
import { requestedMail } from '../accounts/requested-mail.ts'
import { mailResetLink } from './reset-link.ts'
import { previewRoute, resetRoute } from './reset-routes.ts'

const recovery = requestedMail('recovery', mailResetLink)

export const recoveryRoutes: Route[] = [
  route(requestPasswordReset, { access: 'public' }, (call) =>
    recovery.request(call, call.body.user),
  ),
  previewRoute,
  resetRoute,
]

export const startRecovery: Start = recovery.start
