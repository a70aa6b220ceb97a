import * as link from '../../../../../src/contract/api/appliance-link.ts'
import * as appliances from '../../../../../src/contract/api/appliances.ts'
import * as api from '../../../../../src/contract/api/collector-api.ts'
import * as list from '../../../../../src/contract/api/collector-list.ts'
import { getDiagnostics } from '../../../../../src/contract/api/diagnostics.ts'
import * as erasure from '../../../../../src/contract/api/erasure.ts'
import { WHO, type Entry } from '../entry.ts'

const heartbeat = { version: '1', addresses: [], spool: { batches: 0, bytes: 0, limit_bytes: 0 } }

export const entries: Entry[] = [
  [list.listCollectors, WHO.readers, { scope: 'collectors:write' }],
  [list.getCollector, WHO.readers],
  [list.createCollector, WHO.admins, { scope: 'collectors:write' }],
  [list.updateCollector, WHO.admins],
  [list.deleteCollector, WHO.admins],
  [erasure.listRetiredCollectors, WHO.readers],
  [erasure.previewCollectorErasure, WHO.readers],
  [erasure.eraseCollector, WHO.admins],
  [getDiagnostics, WHO.readers],
  [appliances.listAppliances, WHO.readers],
  [appliances.getAppliance, WHO.readers],
  [appliances.createAppliance, WHO.admins],
  [appliances.getActivation, WHO.admins],
  [appliances.rotateAppliance, WHO.admins],
  [link.activateAppliance, WHO.anyone],
  [link.getApplianceConfiguration, WHO.keyHolders],
  [link.sendHeartbeat, WHO.keyHolders, { body: heartbeat }],
  [link.sendBatch, WHO.keyHolders],
  [api.sendDnsQueries, WHO.keyHolders],
  [api.sendDnsPackets, WHO.keyHolders],
  [api.sendProxyLogs, WHO.keyHolders],
  [api.sendFirewallLogs, WHO.keyHolders],
]
