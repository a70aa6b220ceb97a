import * as alerts from '../../../../../src/contract/api/alerts.ts'
import * as autopilot from '../../../../../src/contract/api/autopilot.ts'
import { getBlockRules } from '../../../../../src/contract/api/block-rules.ts'
import * as webhooks from '../../../../../src/contract/api/webhooks.ts'
import { WHO, type Entry } from '../entry.ts'

export const entries: Entry[] = [
  [alerts.getAlertSettings, WHO.admins],
  [alerts.updateAlertSettings, WHO.admins],
  [webhooks.listWebhooks, WHO.admins],
  [webhooks.createWebhook, WHO.admins],
  [webhooks.updateWebhook, WHO.admins],
  [webhooks.deleteWebhook, WHO.admins],
  [webhooks.rotateWebhookSecret, WHO.admins],
  [webhooks.confirmWebhookAddress, WHO.admins],
  [webhooks.testWebhook, WHO.admins],
  [autopilot.getAutopilot, WHO.readers],
  [autopilot.setAutopilot, WHO.admins],
  [autopilot.rotateBlockList, WHO.admins],
  [autopilot.deleteBlockList, WHO.admins],
  [autopilot.pullBlockList, WHO.keyHolders, { params: { secret: 'wrong', file: 'domains.txt' } }],
  [getBlockRules, WHO.keyHolders],
]
