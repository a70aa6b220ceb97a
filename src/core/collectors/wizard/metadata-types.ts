import { msg, type Message } from '../../../contract/i18n/message.ts'

export type ApplianceFlow = 'firewall' | 'proxy' | 'dns'

export interface MetadataType {
  label: Message
  description: Message
  flow: ApplianceFlow
  /** A data-source id. Empty when the appliance is to be the resolver. */
  category: string
}

/** What an appliance can be set up for in the wizard, in the chooser's order. */
export const METADATA_TYPES: readonly MetadataType[] = [
  {
    label: msg('Firewall logs'),
    description: msg('Connections that your firewall allowed or blocked.'),
    flow: 'firewall',
    category: 'firewall-log',
  },
  {
    label: msg('Proxy logs'),
    description: msg('Web requests that passed through your proxy.'),
    flow: 'proxy',
    category: 'proxy-log',
  },
  {
    label: msg('DNS Queries'),
    description: msg('The query log of your DNS server.'),
    flow: 'dns',
    category: 'dns-queries',
  },
  {
    label: msg('DNS Packets'),
    description: msg('Your DNS server, collected with a packet-capture agent.'),
    flow: 'dns',
    category: 'dns-packets',
  },
  {
    label: msg('DNS Resolver'),
    description: msg('The appliance acts as your primary DNS resolver.'),
    flow: 'dns',
    category: '',
  },
]
