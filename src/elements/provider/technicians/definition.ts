import type { ElementDefinition } from '../../runtime/definition.ts'

/** A provider's people with their roles, and its groups of customers. */
export const definition: ElementDefinition = {
  tag: 'sonde-technicians',
  needsSession: true,
  view: () => import('./view.tsx'),
}
