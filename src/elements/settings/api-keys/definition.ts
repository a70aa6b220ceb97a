import type { ElementDefinition } from '../../runtime/definition.ts'

/** The named, scoped keys with which programs call the API. */
export const definition: ElementDefinition = {
  tag: 'sonde-api-keys',
  needsSession: true,
  view: () => import('./view.tsx'),
}
