import type { ElementDefinition } from '../../runtime/definition.ts'

export interface QueueProps {
  /** A query string, such as `severity=critical&assignee=-`. Without it, all open incidents. */
  filter: string
}

export interface QueueEvents {
  /** The user changed the filter, turned the page, or opened or left an incident. */
  'sonde-filter-change': { filter: string }
}

/** The incidents of every customer in reach, worst first, with assignees and keyboard triage. */
export const definition: ElementDefinition<QueueProps, QueueEvents> = {
  tag: 'sonde-incident-queue',
  attributes: { filter: '' },
  needsSession: true,
  view: () => import('./view.tsx'),
}
