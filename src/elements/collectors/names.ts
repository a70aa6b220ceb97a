import { msg, type Message } from '../../core/i18n/message.ts'
import type { DataSource } from '../../core/rules/data-sources.ts'
import type { ListedCollector } from '../../core/wire/collector-list.ts'

export const KIND_NAMES: Record<ListedCollector['kind'], Message> = {
  gateway: msg('Gateway'),
  appliance: msg('Virtual appliance'),
  custom: msg('Custom collector'),
}

export const SOURCE_NAMES: Record<DataSource, Message> = {
  'dns-packets': msg('DNS Packets'),
  'dns-queries': msg('DNS Queries'),
  'proxy-log': msg('Proxy Log'),
  'firewall-log': msg('Firewall Log'),
  netflow: msg('Netflow/IPFIX'),
}
