import { startDetection } from '../../detection/run/start.ts'
import { incidentDetailRoutes } from '../../incidents/api/detail-routes.ts'
import { incidentListRoutes } from '../../incidents/api/list-routes.ts'
import { queueRoutes } from '../../incidents/queue/routes.ts'
import { startReattribution } from '../../incidents/store/reattribute.ts'
import { feedRoutes } from '../../intel/feeds/routes.ts'
import { feedSettings } from '../../intel/feeds/settings.ts'
import { startFeeds } from '../../intel/feeds/start.ts'
import { referenceSettings } from '../../intel/reference/settings.ts'
import { checkReferenceFolder } from '../../intel/reference/start.ts'
import { intelSettings } from '../../intel/indicators/settings.ts'
import { startPipeline } from '../../pipeline/batch/start.ts'
import { startDeletion } from '../../pipeline/deletion/start.ts'
import { labelRoutes } from '../../pipeline/labels/routes.ts'
import { startLabels } from '../../pipeline/labels/start.ts'
import { retentionSettings } from '../../pipeline/retention/remove-old.ts'
import { startRetention } from '../../pipeline/retention/start.ts'
import { startSubscriptions } from '../../pipeline/subscriptions/start.ts'
import { asnSettings, startAsn } from '../../platform/geolocation/asn.ts'
import { httpSettings } from '../../platform/http/settings.ts'
import { mailSettings } from '../../platform/mail/settings.ts'
import { startMail } from '../../platform/mail/start.ts'
import { outboundSettings } from '../../platform/outbound/settings.ts'
import { drainSettings } from '../../platform/services/drain.ts'
import type { Start } from '../../platform/services/services.ts'
import { providerSettings } from '../../platform/settings/branding.ts'
import type { SettingGroup } from '../../platform/settings/setting.ts'
import { activityRoutes } from '../../reports/activity/routes.ts'
import { archiveRoutes } from '../../reports/archive/routes.ts'
import { assistantRoutes } from '../../reports/assistant/routes.ts'
import { assistantSettings } from '../../reports/assistant/settings.ts'
import { leadRoutes } from '../../reports/leads/routes.ts'
import { machineRoutes } from '../../reports/machines/routes.ts'
import { incidentTrafficRoutes } from '../../reports/incident-traffic/routes.ts'
import { reportRoutes } from '../../reports/periodic/routes.ts'
import { startReports } from '../../reports/periodic/start.ts'
import { searchRoutes } from '../../reports/search/routes.ts'
import { customerOverviewRoute } from '../../reports/summary/customer-routes.ts'
import { customerHealthRoute } from '../../reports/summary/health-routes.ts'
import { summaryRoutes } from '../../reports/summary/routes.ts'
import { usageRoute } from '../../reports/usage/routes.ts'
import { startUsage } from '../../reports/usage/start.ts'
import { visibilityRoutes } from '../../reports/visibility/routes.ts'
import { gatewaySettings } from '../../resolver/settings.ts'
import { alertRoutes } from '../../response/alerts/routes.ts'
import { startAlerts } from '../../response/alerts/start.ts'
import { pullRoutes } from '../../response/autopilot/pull-routes.ts'
import { autopilotRoutes } from '../../response/autopilot/routes.ts'
import { notificationRoutes } from '../../response/notifications/routes.ts'
import { startNotifications } from '../../response/notifications/start.ts'
import { webhookRoutes } from '../../response/webhooks/routes.ts'
import { startWebhooks } from '../../response/webhooks/start.ts'
import { linkRoutes } from '../../sources/appliances/link-routes.ts'
import { applianceRoutes } from '../../sources/appliances/routes.ts'
import { collectorApiRoutes } from '../../sources/collector-api/routes.ts'
import { diagnosticsRoute } from '../../sources/collectors/diagnostics-routes.ts'
import { retiredRoutes } from '../../sources/collectors/retired-routes.ts'
import { collectorRoutes } from '../../sources/collectors/routes.ts'
import { startCollectors } from '../../sources/collectors/start.ts'
import { helpRoutes } from '../../sources/devices/help-routes.ts'
import { catalogueSettings } from '../../sources/devices/operator-catalogue.ts'
import { deviceRoutes } from '../../sources/devices/routes.ts'
import { roamingRoutes } from '../../sources/gateway/roaming/routes.ts'
import { gatewayRoutes } from '../../sources/gateway/routes.ts'
import { startGateway } from '../../sources/gateway/start.ts'
import { allowRoutes } from '../../sources/indicators/allow-routes.ts'
import { ownIndicatorRoutes } from '../../sources/indicators/entered-routes.ts'
import { intelSourcesRoute } from '../../sources/indicators/source-routes.ts'
import { startIndicators } from '../../sources/indicators/start.ts'
import { policyRoutes } from '../../sources/policy/routes.ts'
import { startPolicy } from '../../sources/policy/start.ts'
import { sampleRoutes } from '../../sources/sample/routes.ts'
import { siteRoutes } from '../../sources/sites/routes.ts'
import { spamboxRoutes } from '../../sources/spambox/routes.ts'
import { spamboxSettings } from '../../sources/spambox/settings.ts'
import { startSpambox } from '../../sources/spambox/start.ts'
import { uploadRoutes } from '../../sources/uploads/routes.ts'
import { startUploads } from '../../sources/uploads/start.ts'
import type { Route } from '../../tenancy/access/route.ts'
import { companyRoutes } from '../../tenancy/accounts/company-routes.ts'
import {
  confirmationRoutes,
  startConfirmation,
} from '../../tenancy/accounts/confirmation/routes.ts'
import { signInRoutes } from '../../tenancy/accounts/sign-in-routes.ts'
import { signUpRoute } from '../../tenancy/accounts/sign-up-routes.ts'
import { startAccounts } from '../../tenancy/accounts/start.ts'
import { exchangeRoute } from '../../tenancy/accounts/token-routes.ts'
import { userRoutes } from '../../tenancy/accounts/user-routes.ts'
import { auditLogRoute } from '../../tenancy/audit/routes.ts'
import { billingRoutes } from '../../tenancy/billing/routes.ts'
import { brandRoutes } from '../../tenancy/brand/routes.ts'
import { companySettings } from '../../tenancy/companies/settings.ts'
import { deletionRoutes } from '../../tenancy/departures/deletion-routes.ts'
import { handoverRoutes } from '../../tenancy/departures/handover-routes.ts'
import { acceptRoutes } from '../../tenancy/invitations/accept-routes.ts'
import { manageRoutes } from '../../tenancy/invitations/routes.ts'
import { marketplaceRoutes } from '../../tenancy/marketplace/routes.ts'
import { marketplaceSettings } from '../../tenancy/marketplace/settings.ts'
import { ownAccountRoutes } from '../../tenancy/members/own-account-routes.ts'
import { memberRoutes } from '../../tenancy/members/routes.ts'
import { offboardingRoutes } from '../../tenancy/offboarding/routes.ts'
import { addressRoutes } from '../../tenancy/own-account/address-routes.ts'
import { leaveRoutes } from '../../tenancy/own-account/leave-routes.ts'
import { startOffboarding } from '../../tenancy/offboarding/start.ts'
import { passkeyRoutes } from '../../tenancy/passkeys/routes.ts'
import { passkeySignInRoutes } from '../../tenancy/passkeys/sign-in-routes.ts'
import { consentRoutes } from '../../tenancy/providers/consent-routes.ts'
import { customerRoutes } from '../../tenancy/providers/customer-routes.ts'
import { apiKeyRoutes } from '../../tenancy/api-keys/routes.ts'
import { applicationRoutes } from '../../tenancy/providers/application-routes.ts'
import { technicianRoutes } from '../../tenancy/providers/technician-routes.ts'
import { groupRoutes } from '../../tenancy/providers/group-routes.ts'
import { keyRoutes } from '../../tenancy/providers/partner-key-routes.ts'
import { partnerRoutes } from '../../tenancy/providers/partner-routes.ts'
import { requestRoutes } from '../../tenancy/providers/request-routes.ts'
import { recoveryRoutes, startRecovery } from '../../tenancy/recovery/routes.ts'
import { enrolmentRoutes } from '../../tenancy/second-factor/enrolment-routes.ts'
import { requirementRoutes } from '../../tenancy/second-factor/requirement-routes.ts'
import { secondFactorRoutes } from '../../tenancy/second-factor/routes.ts'
import { consumeRoutes } from '../../tenancy/sso/consume-routes.ts'
import { domainRoutes } from '../../tenancy/sso/domain-routes.ts'
import { providerRoutes } from '../../tenancy/sso/provider-routes.ts'
import { startRoutes } from '../../tenancy/sso/start-routes.ts'
import { eventSettings } from '../../traffic/events/files/settings.ts'
import { startEventStore } from '../../traffic/events/upkeep/start.ts'
import { startMachines } from '../../traffic/machines/start.ts'
import { metricsSettings } from '../metrics/settings.ts'
import { apiDocumentRoute } from '../openapi/routes.ts'
import { brandingRoutes } from '../web/branding-routes.ts'
import { geolocationRoutes, geolocationSettings } from '../web/geolocation-routes.ts'
import { originRoutes } from '../web/origin-routes.ts'

interface Feature {
  /** Checked before anything starts; read with `services.settings.read(group)`. */
  settings?: SettingGroup<unknown>
  routes?: Route[]
  start?: Start
}

/**
 * All that the server runs. Features start in this order and stop in the reverse one, so access
 * that has lapsed is ended before the first webhook goes out, and sources stop before the pipeline.
 */
export const FEATURES: Record<string, Feature> = {
  // Platform
  outbound: { settings: outboundSettings },
  mail: { settings: mailSettings, start: startMail },

  // Tenancy
  accounts: { routes: [signUpRoute, ...signInRoutes, ...userRoutes], start: startAccounts },
  tokens: { routes: [exchangeRoute] },
  company: { settings: companySettings, routes: [...companyRoutes, auditLogRoute] },
  confirmation: { routes: confirmationRoutes, start: startConfirmation },
  recovery: { routes: recoveryRoutes, start: startRecovery },
  secondFactor: { routes: [...enrolmentRoutes, ...secondFactorRoutes, ...requirementRoutes] },
  passkeys: { routes: [...passkeyRoutes, ...passkeySignInRoutes] },
  sso: { routes: [...startRoutes, ...consumeRoutes, ...providerRoutes, ...domainRoutes] },
  members: { routes: [...memberRoutes, ...ownAccountRoutes] },
  ownAccount: { routes: [...addressRoutes, ...leaveRoutes] },
  invitations: { routes: [...manageRoutes, ...acceptRoutes] },
  providers: {
    routes: [...customerRoutes, ...requestRoutes, ...consentRoutes, ...keyRoutes, ...partnerRoutes],
  },
  providerApplications: { routes: applicationRoutes },
  technicians: { routes: [...groupRoutes, ...technicianRoutes] },
  apiKeys: { routes: apiKeyRoutes },
  offboarding: { routes: offboardingRoutes, start: startOffboarding },
  departures: { routes: [...handoverRoutes, ...deletionRoutes] },
  brand: { routes: brandRoutes },
  billing: { routes: billingRoutes },
  marketplace: { settings: marketplaceSettings, routes: marketplaceRoutes },

  // Traffic
  events: { settings: eventSettings, start: startEventStore },
  machines: { routes: machineRoutes, start: startMachines },
  visibility: { routes: visibilityRoutes },

  // Intel
  reference: { settings: referenceSettings, start: checkReferenceFolder },
  feeds: { routes: feedRoutes, settings: feedSettings, start: startFeeds },

  // Incidents
  incidents: {
    routes: [...incidentListRoutes, ...incidentDetailRoutes, ...queueRoutes],
    start: startReattribution,
  },

  // Detection
  detection: { start: startDetection },

  // Pipeline
  pipeline: { start: startPipeline },
  labels: { routes: labelRoutes, start: startLabels },
  retention: { settings: retentionSettings, start: startRetention },
  subscriptions: { start: startSubscriptions },
  deletion: { start: startDeletion },

  // Response
  notifications: { routes: notificationRoutes, start: startNotifications },
  alerts: { routes: alertRoutes, start: startAlerts },
  webhooks: { routes: webhookRoutes, start: startWebhooks },
  autopilot: { routes: [...autopilotRoutes, ...pullRoutes] },

  // Sources
  indicators: {
    routes: [intelSourcesRoute, ...ownIndicatorRoutes, ...allowRoutes],
    settings: intelSettings,
    start: startIndicators,
  },
  policy: { routes: policyRoutes, start: startPolicy },
  collectors: {
    routes: [
      ...collectorRoutes,
      ...retiredRoutes,
      diagnosticsRoute,
      ...applianceRoutes,
      ...linkRoutes,
      ...collectorApiRoutes,
    ],
    start: startCollectors,
  },
  sites: { routes: siteRoutes },
  gateway: { routes: gatewayRoutes, settings: gatewaySettings, start: startGateway },
  roaming: { routes: roamingRoutes },
  uploads: { routes: uploadRoutes, start: startUploads },
  spambox: { routes: spamboxRoutes, settings: spamboxSettings, start: startSpambox },
  sample: { routes: sampleRoutes },
  devices: { routes: deviceRoutes, settings: catalogueSettings },
  help: { routes: helpRoutes },

  // Reports
  activity: { routes: activityRoutes },
  summary: { routes: [...summaryRoutes, customerOverviewRoute, customerHealthRoute] },
  search: { routes: searchRoutes },
  incidentTraffic: { routes: incidentTrafficRoutes, settings: asnSettings, start: startAsn },
  periodicReports: { routes: reportRoutes, start: startReports },
  usage: { routes: [usageRoute], start: startUsage },
  archive: { routes: archiveRoutes },
  leads: { routes: leadRoutes },
  assistant: { routes: assistantRoutes, settings: assistantSettings },

  // App
  branding: { settings: providerSettings, routes: brandingRoutes },
  geolocation: { routes: geolocationRoutes, settings: geolocationSettings },
  origin: { routes: originRoutes, settings: httpSettings },
  drain: { settings: drainSettings },
  metrics: { settings: metricsSettings },
  openApi: { routes: [apiDocumentRoute(() => ROUTES)] },
}

/** Every call of the API, with who may make it. */
export const ROUTES: Route[] = Object.values(FEATURES).flatMap(({ routes = [] }) => routes)
