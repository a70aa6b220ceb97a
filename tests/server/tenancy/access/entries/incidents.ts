import * as detail from '../../../../../src/contract/api/incident-detail.ts'
import { getIncidentTraffic } from '../../../../../src/contract/api/incident-traffic.ts'
import * as queue from '../../../../../src/contract/api/incident-queue.ts'
import * as incidents from '../../../../../src/contract/api/incidents.ts'
import { WHO, type Entry } from '../entry.ts'

const READ = { scope: 'incidents:read' }
const WRITE = { scope: 'incidents:write' }

export const entries: Entry[] = [
  [incidents.listIncidents, WHO.readers, READ],
  [incidents.countIncidents, WHO.readers, READ],
  [incidents.exportIncidents, WHO.readers, READ],
  [incidents.setIncidentStates, WHO.writers, WRITE],
  [detail.getIncident, WHO.readers, READ],
  [getIncidentTraffic, WHO.readers],
  [detail.listIncidentEndpoints, WHO.readers, READ],
  [detail.listIncidentHistory, WHO.readers, READ],
  [detail.commentOnIncident, WHO.writers, WRITE],

  [queue.listIncidentQueue, WHO.anySession, READ],
  [queue.listAssignees, WHO.anySession, READ],
  [queue.listIncidentChanges, WHO.anySession, READ],
  [queue.changeIncidents, WHO.anyWriter, WRITE],
]
