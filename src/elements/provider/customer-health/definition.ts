import type { ElementDefinition } from '../../runtime/definition.ts'

/** The customers with silent collectors, stale feeds or other gaps in what is checked. */
export const definition: ElementDefinition = {
  tag: 'sonde-customer-health',
  needsSession: true,
  view: () => import('./view.tsx'),
}
