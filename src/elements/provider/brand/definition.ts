import type { ElementDefinition } from '../../runtime/definition.ts'

/** A provider's name, logo, accent and support address, as its customers see them. */
export const definition: ElementDefinition = {
  tag: 'sonde-brand',
  needsSession: true,
  view: () => import('./view.tsx'),
}
