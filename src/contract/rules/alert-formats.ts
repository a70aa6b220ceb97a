export const ALERT_FORMATS = ['sonde', 'slack', 'teams', 'cef', 'mail'] as const

export type AlertFormat = (typeof ALERT_FORMATS)[number]

type Transport = 'http' | 'syslog' | 'mail'

export const TRANSPORT_OF: Record<AlertFormat, Transport> = {
  sonde: 'http',
  slack: 'http',
  teams: 'http',
  cef: 'syslog',
  mail: 'mail',
}

const SLACK_HOST = /^hooks\.slack(?:-gov)?\.com$/
const TEAMS_HOST = /\.(?:webhook\.office|api\.powerplatform)\.com$/

/** The format that a destination plainly asks for, if it does. */
export function formatOf(destination: string): AlertFormat | undefined {
  const text = destination.trim()
  if (/^(?:udp|tcp|tls):/i.test(text)) return 'cef'
  if (/^(?:mailto:|[^:/]+@[^:/]+$)/i.test(text)) return 'mail'
  if (!URL.canParse(text)) return undefined
  const { hostname, pathname } = new URL(text)
  if (SLACK_HOST.test(hostname)) return 'slack'
  // Logic Apps share this host with the older Teams workflows, whose trigger has this name.
  const isWorkflow = hostname.endsWith('.logic.azure.com') && pathname.includes('/triggers/manual/')
  return isWorkflow || TEAMS_HOST.test(hostname) ? 'teams' : undefined
}
