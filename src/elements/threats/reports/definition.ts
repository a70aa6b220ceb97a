import type { ElementDefinition } from '../../runtime/definition.ts'

/** Weekly and monthly reports to download or mail, their schedule, and a provider's usage. */
export const definition: ElementDefinition = {
  tag: 'sonde-reports',
  needsSession: true,
  view: () => import('./view.tsx'),
}
