import { msg, type Message } from '../../../contract/i18n/message.ts'
import { canHavePasskeys, NEEDS_HOST_NAME } from '../../../contract/rules/passkeys.ts'

/** Why this page cannot use passkeys, if it cannot. */
export function passkeyObstacle(): Message | undefined {
  if (!canHavePasskeys(location.origin)) return NEEDS_HOST_NAME
  return 'PublicKeyCredential' in window ? undefined : msg('This browser does not support passkeys')
}
