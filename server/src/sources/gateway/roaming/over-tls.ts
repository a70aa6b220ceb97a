import { createPrivateKey, X509Certificate } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { errorCode, StartupError } from '../../../platform/process/startup-error.ts'
import type { Services } from '../../../platform/services/services.ts'
import type { SocketAddress } from '../../../platform/settings/socket-address.ts'
import type { Resolver } from '../../../resolver/resolver.ts'
import { gatewaySettings } from '../../../resolver/settings.ts'
import type { Certificate } from '../../../resolver/stream-listeners.ts'
import { deviceSource } from '../../../traffic/gateways/directory.ts'

/** Certificates are renewed in place, and a restart for each would be forgotten. */
const REREAD_MS = 60_000

/** Each device's host is one label below this one. Undefined while no device could connect. */
export type TlsAddress = () => SocketAddress | undefined

type TlsSettings = ReturnType<typeof gatewaySettings>

async function readPem<Parsed>(
  setting: string,
  path: string,
  parse: (pem: string) => Parsed,
): Promise<[string, Parsed]> {
  try {
    const pem = await readFile(path, 'utf8')
    return [pem, parse(pem)]
  } catch (error) {
    throw new StartupError(`${setting} must name a readable PEM file (${errorCode(error)}).`)
  }
}

async function readCertificate(settings: TlsSettings): Promise<Certificate & { expires: number }> {
  const { tlsCert, tlsKey, tlsName } = settings
  const [cert, leaf] = await readPem(
    'SONDE_DNS_TLS_CERT',
    tlsCert,
    (pem) => new X509Certificate(pem),
  )
  const [key, privateKey] = await readPem('SONDE_DNS_TLS_KEY', tlsKey, createPrivateKey)
  if (!leaf.checkPrivateKey(privateKey)) {
    throw new StartupError('SONDE_DNS_TLS_KEY is not the key of SONDE_DNS_TLS_CERT.')
  }
  if (leaf.checkHost(`device.${tlsName}`) === undefined) {
    throw new StartupError(`SONDE_DNS_TLS_CERT must be a certificate for *.${tlsName}.`)
  }
  return { cert, key, expires: Date.parse(leaf.validTo) }
}

/** Starts DNS over TLS, if the operator has set it up. */
export async function startOverTls(services: Services, resolver: Resolver): Promise<TlsAddress> {
  const { log, clock } = services
  const settings = services.settings.read(gatewaySettings)
  const { tlsName, tlsCert, tlsKey, tlsPort, tlsPublicPort } = settings
  if (!tlsName && !tlsCert && !tlsKey) return () => undefined
  if (!tlsName || !tlsCert || !tlsKey) {
    throw new StartupError(
      'DNS over TLS needs all of SONDE_DNS_TLS_NAME, SONDE_DNS_TLS_CERT and SONDE_DNS_TLS_KEY.',
    )
  }

  function sourceNamed(serverName: string): string | undefined {
    const name = serverName.toLowerCase()
    return name.endsWith(`.${tlsName}`)
      ? deviceSource(name.slice(0, -tlsName.length - 1))
      : undefined
  }

  let certificate = await readCertificate(settings)
  const listener = await resolver
    .addTls({ port: tlsPort, certificate, sourceNamed })
    .catch((error: unknown) => {
      throw new StartupError(
        `DNS over TLS cannot listen on port ${tlsPort} (${errorCode(error)}). Set SONDE_DNS_TLS_PORT to a free port that this user may open.`,
      )
    })
  log.info(`DNS over TLS: *.${tlsName}, port ${listener.bound.port}`)

  const isValid = (): boolean => certificate.expires > clock.now().getTime()
  let lastWarning: string | undefined

  async function renew(): Promise<void> {
    let warning: string | undefined
    try {
      const read = await readCertificate(settings)
      if (read.cert !== certificate.cert) listener.setCertificate(read)
      certificate = read
      if (!isValid()) warning = 'The certificate in SONDE_DNS_TLS_CERT has expired.'
    } catch (error) {
      warning = `DNS over TLS keeps its old certificate. ${(error as Error).message}`
    }
    if (warning && warning !== lastWarning) log.warn(warning)
    lastWarning = warning
  }

  await renew()
  const timer = setInterval(() => void renew(), REREAD_MS).unref()
  services.onStop(() => clearInterval(timer))
  return () =>
    isValid() ? { host: tlsName, port: tlsPublicPort || listener.bound.port } : undefined
}
