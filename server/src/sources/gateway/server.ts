import { errorCode, StartupError } from '../../platform/process/startup-error.ts'
import type { Services } from '../../platform/services/services.ts'
import { formatSocketAddress, type SocketAddress } from '../../platform/settings/socket-address.ts'
import { startResolver, type Resolver } from '../../resolver/resolver.ts'
import { gatewaySettings, systemResolvers } from '../../resolver/settings.ts'
import { gatewayBlocking } from '../../response/autopilot/gateway-blocking.ts'
import { gatewayDirectory } from '../../traffic/gateways/directory.ts'
import { gatewayPolicy } from './policy.ts'
import { createProblemLog } from './problem-log.ts'
import { createRecordStore } from './record-store.ts'
import { createRecorder } from './recorder.ts'
import { startOverTls, type TlsAddress } from './roaming/over-tls.ts'
import { warnOfWaitingAddresses } from './waiting-addresses.ts'

const EVERY_INTERFACE = ['0.0.0.0', '::']

const REMEDIES: Record<string, string> = {
  EADDRINUSE: 'the port is in use. Stop what holds it, or set SONDE_DNS_PORT to a free port',
  EACCES: 'this user may not open the port. Set SONDE_DNS_PORT to 1024 or above',
}
const HOST_REMEDY = 'set SONDE_DNS_HOST or SONDE_HOST to an address of this machine'

interface GatewayServer {
  start(): Promise<void>
  /** Where clients send their queries. */
  publicAddress(): SocketAddress
  tlsAddress: TlsAddress
  /** Gives nothing for a packet that is no query, or is over the rate limit. */
  answerOverHttps(packet: Buffer, source: string): Promise<Buffer | undefined>
}

export function gatewayServer(services: Services): GatewayServer {
  const { log, settings } = services
  const { host, port, upstreams, queriesPerSecond, publicHost, publicPort } =
    settings.read(gatewaySettings)
  let address = { host: host || settings.host, port }
  let running: Resolver | undefined
  let overTls: TlsAddress | undefined

  function refuseToStart(error: unknown): never {
    const remedy = REMEDIES[errorCode(error) ?? ''] ?? HOST_REMEDY
    throw new StartupError(
      `The DNS gateway cannot listen on ${formatSocketAddress(address)}: ${remedy}.`,
    )
  }

  function publicAddress(): SocketAddress {
    const portalHost = new URL(settings.publicUrl).hostname.replace(/[[\]]/g, '')
    return {
      host: publicHost || (EVERY_INTERFACE.includes(address.host) ? portalHost : address.host),
      port: publicPort || address.port,
    }
  }

  async function start(): Promise<void> {
    await services.use(gatewayDirectory).start()
    await services.use(gatewayBlocking).start()
    const problems = createProblemLog(log)
    const recorder = createRecorder(createRecordStore(services, problems.error))
    const resolver = await startResolver({
      address,
      upstreams: upstreams.length > 0 ? upstreams : systemResolvers(),
      policy: gatewayPolicy(services, recorder, problems),
      limits: { queriesPerSecond },
    }).catch(refuseToStart)
    running = resolver
    address = resolver.address
    log.info(`DNS gateway: ${formatSocketAddress(address)} (UDP and TCP)`)

    services.onStop(async () => {
      await resolver.stop()
      const lost = await recorder.stop()
      problems.report()
      if (lost > 0) log.warn(`DNS gateway: ${lost} queries could not be recorded before the stop.`)
    })
    overTls = await startOverTls(services, resolver)
    await warnOfWaitingAddresses(services)
  }

  return {
    start,
    publicAddress,
    tlsAddress: () => overTls?.(),
    answerOverHttps: (packet, source) =>
      new Promise((resolve) =>
        running ? running.receive(packet, source, 'https', resolve) : resolve(undefined),
      ),
  }
}
