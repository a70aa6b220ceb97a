import type { RoamingSetup } from '../../../contract/api/roaming.ts'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import { TEST_NAME } from '../../../contract/rules/test-contacts.ts'
import { appleProfile } from './apple-profile.ts'

export const PLATFORMS = ['windows', 'macos', 'ios', 'android', 'browser', 'other'] as const

export type Platform = (typeof PLATFORMS)[number]

/** Android and Apple's profiles have no place for a port. */
const TLS_PORT = 853

export interface GuideStep {
  text: Message
  code?: { label: Message; lines: string }
  /** A configuration profile to download. */
  profile?: string
}

/** The steps, or what the server lacks for this platform. */
export type Guide = { steps: GuideStep[] } | { lacks: Message }

export const NO_HTTPS = msg(
  'This server has no HTTPS, so it cannot offer DNS over HTTPS. Its operator must put it behind an HTTPS proxy and set SONDE_PUBLIC_URL.',
)
export const NO_CERTIFICATE = msg(
  'This server has no valid certificate for DNS over TLS. Its operator must set SONDE_DNS_TLS_NAME, SONDE_DNS_TLS_CERT and SONDE_DNS_TLS_KEY.',
)
const WRONG_PORT = msg(
  'Android uses only port 853, and this server offers DNS over TLS on another. Its operator must forward that port and set SONDE_DNS_TLS_PUBLIC_PORT.',
)

const URL_LABEL = msg('DNS over HTTPS address')
const HOST_LABEL = msg('DNS over TLS host name')
const TEST_LABEL = msg('Test command')

const WINDOWS_RESET = 'Get-NetAdapter -Physical | Set-DnsClientServerAddress -ResetServerAddresses'

/** It resets first, since with a revoked secret the machine could not look the server up. */
function windowsScript(url: string): string {
  return `& {
  $ErrorActionPreference = 'Stop'
  $url = '${url}'
  $doh = @{ DohTemplate = $url; AutoUpgrade = $true; AllowFallbackToUdp = $false }
  $known = (Get-DnsClientDohServerAddress).ServerAddress
  ${WINDOWS_RESET}
  $servers = [Net.Dns]::GetHostAddresses(([uri]$url).DnsSafeHost).IPAddressToString
  foreach ($server in $servers) {
    if ($known -contains $server) { Set-DnsClientDohServerAddress -ServerAddress $server @doh }
    else { Add-DnsClientDohServerAddress -ServerAddress $server @doh }
  }
  Get-NetAdapter -Physical | Set-DnsClientServerAddress -ServerAddresses $servers
  Clear-DnsClientCache
}`
}

function windows({ https_url }: RoamingSetup): Guide {
  if (!https_url) return { lacks: NO_HTTPS }
  const steps = [
    {
      text: msg('On Windows 11, run this in PowerShell as an administrator.'),
      code: { label: msg('Set-up command'), lines: windowsScript(https_url) },
    },
    {
      text: msg('To undo it, or to reach the sign-in page of a hotel’s Wi-Fi, run this.'),
      code: { label: msg('Undo command'), lines: WINDOWS_RESET },
    },
  ]
  return { steps }
}

function apple(setup: RoamingSetup, download: Message, install: Message): Guide {
  if (!setup.https_url && setup.tls?.port !== TLS_PORT) return { lacks: NO_HTTPS }
  return { steps: [{ text: download, profile: appleProfile(setup) }, { text: install }] }
}

function android({ tls }: RoamingSetup): Guide {
  if (tls?.port !== TLS_PORT) return { lacks: tls ? WRONG_PORT : NO_CERTIFICATE }
  const text = msg(
    'On Android 9 or later, open Settings, Network & internet, Private DNS. Choose “Private DNS provider hostname” and enter this.',
  )
  return { steps: [{ text, code: { label: HOST_LABEL, lines: tls.host } }] }
}

function browser({ https_url }: RoamingSetup): Guide {
  if (!https_url) return { lacks: NO_HTTPS }
  const steps = [
    {
      text: msg('Copy this address. It covers only the browser, not the rest of the machine.'),
      code: { label: URL_LABEL, lines: https_url },
    },
    {
      text: msg(
        'In Chrome or Edge, search the settings for “secure DNS”, turn it on and paste the address as a custom provider.',
      ),
    },
    {
      text: msg(
        'In Firefox, open Settings, Privacy & Security, DNS over HTTPS. Choose Max Protection and paste the address as a custom provider.',
      ),
    },
  ]
  return { steps }
}

/** The question for `TEST_NAME`, type A, as RFC 8484 puts it in a URL. */
function testQuestion(): string {
  const labels = TEST_NAME.split('.').map((label) => String.fromCharCode(label.length) + label)
  const packet = `\0\0\x01\0\0\x01\0\0\0\0\0\0${labels.join('')}\0\0\x01\0\x01`
  return btoa(packet).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')
}

export function httpsTestCommand(url: string): string {
  return `curl -fsS -o /dev/null -w '%{http_code}\\n' '${url}?dns=${testQuestion()}'`
}

export function tlsTestCommand({ host, port }: { host: string; port: number }): string {
  return `kdig @${host} -p ${port} +tls-ca +tls-hostname=${host} ${TEST_NAME}`
}

function other({ https_url, tls }: RoamingSetup): Guide {
  const steps: GuideStep[] = []
  if (https_url) {
    steps.push(
      {
        text: msg('Have a router or resolver forward its queries here, over HTTPS.'),
        code: { label: URL_LABEL, lines: https_url },
      },
      {
        text: msg('This tests that way, and prints 200.'),
        code: { label: TEST_LABEL, lines: httpsTestCommand(https_url) },
      },
    )
  }
  if (tls) {
    steps.push(
      {
        text: msg('Over TLS, use this host name and port {port}.', { port: String(tls.port) }),
        code: { label: HOST_LABEL, lines: tls.host },
      },
      {
        text: msg('This tests that way, and prints an address.'),
        code: { label: TEST_LABEL, lines: tlsTestCommand(tls) },
      },
    )
  }
  return steps.length > 0 ? { steps } : { lacks: NO_HTTPS }
}

export const GUIDES: Record<Platform, (setup: RoamingSetup) => Guide> = {
  windows,
  macos: (setup) =>
    apple(
      setup,
      msg('On macOS 11 or later, download the profile and open it.'),
      msg('In System Settings, search for “Profiles”, then open the new profile and install it.'),
    ),
  ios: (setup) =>
    apple(
      setup,
      msg('On iOS 14 or later, download the profile in Safari, or send it there by AirDrop.'),
      msg('In Settings, open General, VPN & Device Management, and install the profile.'),
    ),
  android,
  browser,
  other,
}
