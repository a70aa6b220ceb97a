import type { ElementDefinition } from '../../runtime/definition.ts'

export interface DashboardProps {
  /** Sets the period that the session's panels follow, and shows the one that the user picks. */
  period: string
  /** The same for the labels: their ids, comma-separated. */
  labels: string
  /**
   * The panels to show, in order, with spaces between them: `status`, `attention`, `timeline`,
   * `distributions`, `rankings`, `notifications`, `assistant` and `uploads`. Left empty, all of them.
   */
  panels: string
}

export interface DashboardEvents {
  /** The period has changed by other means than the attribute. */
  'sonde-period-change': { period: string }
  /** The labels have changed by other means than the attribute. */
  'sonde-labels-change': { labels: string }
}

/** All the panels of a company, under one period and label filter. It prints as a report. */
export const definition: ElementDefinition<DashboardProps, DashboardEvents> = {
  tag: 'sonde-dashboard',
  attributes: { period: '', labels: '', panels: '' },
  needsSession: true,
  view: () => import('./view.tsx'),
}
