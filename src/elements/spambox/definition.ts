import type { ElementDefinition } from '../kit/base/definition.ts'

/** Checks suspect mail, and shows what matched and which endpoints went on to contact it. */
export const definition: ElementDefinition = {
  tag: 'sonde-spambox',
  needsSession: true,
  view: () => import('./view.tsx'),
}
