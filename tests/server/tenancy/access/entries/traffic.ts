import { getActivity, getTraffic } from '../../../../../src/contract/api/activity.ts'
import * as gateways from '../../../../../src/contract/api/gateways.ts'
import {
  listNotifications,
  markNotifications,
} from '../../../../../src/contract/api/notifications.ts'
import * as roaming from '../../../../../src/contract/api/roaming.ts'
import { loadSample, removeSample } from '../../../../../src/contract/api/sample.ts'
import * as uploads from '../../../../../src/contract/api/uploads.ts'
import { WHO, type Entry } from '../entry.ts'

export const entries: Entry[] = [
  [getActivity, WHO.readers],
  [getTraffic, WHO.readers],
  [gateways.listGateways, WHO.readers],
  [gateways.getGateway, WHO.readers],
  [gateways.createGateway, WHO.admins],
  [gateways.updateGateway, WHO.admins],
  [gateways.deleteGateway, WHO.admins],
  [roaming.listRoamingDevices, WHO.readers],
  [roaming.createRoamingDevice, WHO.admins],
  [roaming.getRoamingSetup, WHO.admins],
  [roaming.rotateRoamingSecret, WHO.admins],
  [roaming.deleteRoamingDevice, WHO.admins],
  [listNotifications, WHO.readers],
  [markNotifications, WHO.writers],
  [loadSample, WHO.writers, { skipsHandler: true }],
  [removeSample, WHO.writers],
  [uploads.listUploads, WHO.readers],
  [uploads.getUpload, WHO.readers],
  [uploads.createUpload, WHO.writers],
  [uploads.sendUpload, WHO.writers],
  [uploads.previewUploadErasure, WHO.admins],
  [uploads.deleteUpload, WHO.admins],
]
