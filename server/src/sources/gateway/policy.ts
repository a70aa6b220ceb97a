import type { LocalAnswer } from '../../parsing/dns/packets.ts'
import { UNSPECIFIED_ADDRESS } from '../../parsing/events/event.ts'
import { metrics } from '../../platform/services/metrics.ts'
import type { Services } from '../../platform/services/services.ts'
import { eventOf } from '../../resolver/event.ts'
import type { Policy } from '../../resolver/resolver.ts'
import { gatewaySettings } from '../../resolver/settings.ts'
import { answerTestZone } from '../../resolver/test-zone.ts'
import { gatewayBlocking } from '../../response/autopilot/gateway-blocking.ts'
import { PROOF_SUFFIX, proveClaim, type GatewayKey } from '../../traffic/gateways/claims.ts'
import { gatewayDirectory, type Sender } from '../../traffic/gateways/directory.ts'
import type { ProblemLog } from './problem-log.ts'
import type { Recorder } from './recorder.ts'

const REFUSED: LocalAnswer = { responseCode: 'REFUSED' }
const SERVFAIL: LocalAnswer = { responseCode: 'SERVFAIL' }

export function gatewayPolicy(
  services: Services,
  recorder: Recorder,
  problems: ProblemLog,
): Policy<Sender> {
  const directory = services.use(gatewayDirectory)
  const blocking = services.use(gatewayBlocking)
  const counters = services.use(metrics).gateway
  const { tlsName } = services.settings.read(gatewaySettings)
  const deviceHosts = tlsName && `.${tlsName}`
  const proving = new Set<string>()

  async function prove(gateway: GatewayKey, name: string): Promise<LocalAnswer> {
    // While the database is slow, repeats must not pile up behind the first.
    if (proving.has(name)) return SERVFAIL
    proving.add(name)
    try {
      if (!(await proveClaim(services.db, gateway, name))) return REFUSED
      await directory.announce(gateway.companyId)
      return { responseCode: 'NOERROR' }
    } finally {
      proving.delete(name)
    }
  }

  return {
    identify: directory.gatewayAt,
    shareOf: ({ device, companyId }) => device && `devices of ${companyId}`,
    intercept({ query, source, transport, client }) {
      if (!query.name.endsWith(PROOF_SUFFIX)) return client && answerTestZone(query)
      // A datagram's source can be forged; a TCP handshake cannot.
      const claimant = transport === 'tcp' && directory.claimant(query.name, source)
      return claimant ? prove(claimant, query.name) : REFUSED
    },
    blocks: ({ companyId }, name, targets) => blocking.blocks(companyId, name, targets),
    record(gateway, asked, outcome) {
      if (asked.query.name.endsWith(PROOF_SUFFIX)) return
      counters.queries++
      const event = eventOf(asked, outcome, services.clock.now().getTime())
      if (gateway.device) {
        // A café's or a carrier's address would join the device with strangers.
        event.client = UNSPECIFIED_ADDRESS
        event.clientName = gateway.device
      }
      if (deviceHosts && event.destination.endsWith(deviceHosts)) {
        // A device looks up its own host, whose secret must not show in anyone's traffic.
        event.destination = tlsName
        event.answers = event.answers?.filter((target) => !target.endsWith(deviceHosts))
      }
      recorder.add(gateway, event)
    },
    count(problem, gateway) {
      problems.count(problem)
      if (gateway && problem === 'malformed') recorder.count(gateway, 'rejected')
      if (gateway && problem === 'limited') recorder.count(gateway, 'dropped')
    },
    onError: problems.error,
  }
}
