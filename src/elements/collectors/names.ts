import { msg, type Message } from '../../core/i18n/message.ts'
import type { DataSource } from '../../core/rules/data-sources.ts'
import type { ListedCollector } from '../../core/wire/collector-list.ts'
import { LONG_DATA_SOURCES } from '../../core/wizard/data-source-options.ts'

export const KIND_NAMES: Record<ListedCollector['kind'], Message> = {
  gateway: msg('Gateway'),
  appliance: msg('Virtual appliance'),
  custom: msg('Custom collector'),
}

export function sourceName(source: DataSource): Message | string {
  return LONG_DATA_SOURCES.find(({ value }) => value === source)?.label ?? source
}
