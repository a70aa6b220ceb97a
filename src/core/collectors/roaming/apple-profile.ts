import type { RoamingSetup } from '../../../contract/api/roaming.ts'

type Value = string | number | Value[] | { [key: string]: Value }

export const APPLE_PROFILE_TYPE = 'application/x-apple-aspen-config'

function plist(value: Value): string {
  if (typeof value === 'number') return `<integer>${value}</integer>`
  if (typeof value === 'string') {
    return `<string>${value.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</string>`
  }
  if (Array.isArray(value)) return `<array>\n${value.map(plist).join('\n')}\n</array>`
  const entries = Object.entries(value).map(([key, one]) => `<key>${key}</key>${plist(one)}`)
  return `<dict>\n${entries.join('\n')}\n</dict>`
}

/** For macOS and iOS. Its identifier is the device's, so a new secret's profile replaces the old. */
export function appleProfile({ id, name, https_url, tls }: RoamingSetup): string {
  const about = { PayloadDisplayName: `DNS (${name})`, PayloadVersion: 1 }
  const profile = {
    ...about,
    PayloadType: 'Configuration',
    PayloadIdentifier: `sonde.dns.${id}`,
    PayloadUUID: id,
    // Recent versions of macOS refuse a DNS profile that is for one user.
    PayloadScope: 'System',
    PayloadContent: [
      {
        ...about,
        PayloadType: 'com.apple.dnsSettings.managed',
        PayloadIdentifier: `sonde.dns.${id}.settings`,
        PayloadUUID: `00000000${id.slice(8)}`,
        DNSSettings: https_url
          ? { DNSProtocol: 'HTTPS', ServerURL: https_url }
          : { DNSProtocol: 'TLS', ServerName: tls?.host ?? '' },
      },
    ] as Value[],
  }
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
${plist(profile)}
</plist>
`
}
