import type { ElementDefinition } from '../../runtime/definition.ts'

/** Manages the signed-in person's authenticator app, passkeys and backup codes. */
export const definition: ElementDefinition = {
  tag: 'sonde-second-factor',
  needsSession: true,
  view: () => import('./view.tsx'),
}
