import type { ElementDefinition } from '../../runtime/definition.ts'

/** Becoming a provider, and then its partner key, allowed origins and a snippet to embed. */
export const definition: ElementDefinition = {
  tag: 'sonde-provider',
  needsSession: true,
  view: () => import('./view.tsx'),
}
