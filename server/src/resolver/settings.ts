import { getServers } from 'node:dns'
import { isIPv6 } from 'node:net'
import { DEFAULT_LIMITS } from './limits.ts'
import { parseSocketAddress, type SocketAddress } from '../platform/settings/socket-address.ts'
import {
  integerSetting,
  listSetting,
  portSetting,
  settingGroup,
  textSetting,
} from '../platform/settings/setting.ts'

export const gatewaySettings = settingGroup({
  host: textSetting('SONDE_DNS_HOST', ''),
  port: portSetting('SONDE_DNS_PORT', 5300),
  upstreams: listSetting(
    'SONDE_DNS_UPSTREAM',
    'IP addresses, each with an optional port, such as 192.0.2.1:53 or [2001:db8::1]:53',
    parseSocketAddress,
  ),
  queriesPerSecond: integerSetting(
    'SONDE_DNS_RATE_LIMIT',
    DEFAULT_LIMITS.queriesPerSecond,
    1,
    1_000_000,
  ),
  publicHost: {
    name: 'SONDE_DNS_PUBLIC_HOST',
    expected: 'a host name or an IP address, with no port',
    fallback: '',
    parse: (text: string) => (isIPv6(text) || /^[a-z\d][a-z\d.-]*$/i.test(text) ? text : undefined),
  },
  publicPort: portSetting('SONDE_DNS_PUBLIC_PORT', 0),
  tlsName: {
    name: 'SONDE_DNS_TLS_NAME',
    expected: 'a host name of at most 200 characters, such as dns.sonde.example',
    fallback: '',
    parse: (text: string) =>
      text.length <= 200 && /^[a-z\d-]+(\.[a-z\d-]+)+$/i.test(text)
        ? text.toLowerCase()
        : undefined,
  },
  tlsCert: textSetting('SONDE_DNS_TLS_CERT', ''),
  tlsKey: textSetting('SONDE_DNS_TLS_KEY', ''),
  tlsPort: portSetting('SONDE_DNS_TLS_PORT', 853),
  tlsPublicPort: portSetting('SONDE_DNS_TLS_PUBLIC_PORT', 0),
})

export function systemResolvers(): SocketAddress[] {
  return getServers().flatMap((server) => parseSocketAddress(server) ?? [])
}
