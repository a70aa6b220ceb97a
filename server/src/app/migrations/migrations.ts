import type { Kysely } from 'kysely'
import { up as companies } from './0001-companies.ts'
import { up as accounts } from './0002-accounts.ts'
import { up as audit } from './0003-audit.ts'
import { up as rateLimits } from './0004-rate-limits.ts'
import { up as tokens } from './0005-tokens.ts'
import { up as collectors } from './0010-collectors.ts'
import { up as gatewayAddresses } from './0011-gateway-addresses.ts'
import { up as pipeline } from './0020-road.ts'
import { up as notifications } from './0021-notifications.ts'
import { up as uploads } from './0022-uploads.ts'
import { up as sample } from './0023-sample.ts'
import { up as indicators } from './0030-indicators.ts'
import { up as secondFactors } from './0040-second-factors.ts'
import { up as sso } from './0050-sso.ts'
import { up as jobs } from './0060-jobs.ts'
import { up as pendingAccounts } from './0061-pending-accounts.ts'
import { up as invitations } from './0062-invitations.ts'
import { up as billing } from './0070-billing.ts'
import { up as partners } from './0080-partners.ts'
import { up as marketplace } from './0090-marketplace.ts'
import { up as appliances } from './0100-appliances.ts'
import { up as diagnostics } from './0101-diagnostics.ts'
import { up as labels } from './0110-labels.ts'
import { up as silences } from './0111-silences.ts'
import { up as incidents } from './0200-incidents.ts'
import { up as detectorStates } from './0210-detector-states.ts'
import { up as signInCountries } from './0220-sign-in-countries.ts'
import { up as subscriptions } from './0230-subscriptions.ts'
import { up as retention } from './0232-retention.ts'
import { up as feeds } from './0240-feeds.ts'
import { up as alerts } from './0250-alerts.ts'
import { up as webhooks } from './0251-webhooks.ts'
import { up as blockLists } from './0252-block-lists.ts'
import { up as spambox } from './0260-spambox.ts'
import { up as findingsByTime } from './0300-findings-by-time.ts'
import { up as labelCounts } from './0310-label-counts.ts'
import { up as findingDays } from './0311-finding-days.ts'
import { up as visits } from './0312-visits.ts'
import { up as knownAddresses } from './0450-known-addresses.ts'
import { up as secretCheck } from './0460-secret-check.ts'
import { up as sourceSizes } from './0461-source-sizes.ts'
import { up as coveringKey } from './0470-covering-key.ts'
import { up as coverage } from './0500-coverage.ts'
import { up as batchFingerprints } from './0510-batch-fingerprints.ts'
import { up as collectorReasons } from './0511-collector-reasons.ts'
import { up as futureTimes } from './0512-future-times.ts'
import { up as overlappingUploads } from './0520-overlapping-uploads.ts'
import { up as exceptionsAndStarts } from './0530-exceptions-and-starts.ts'
import { up as keyedFeedsPerCompany } from './0531-keyed-feeds-per-company.ts'
import { up as privateIndicators } from './0532-private-indicators.ts'
import { up as retiredCollectors } from './0540-retired-collectors.ts'
import { up as lastingIncidents } from './0541-lasting-incidents.ts'
import { up as labelRecounts } from './0550-label-recounts.ts'
import { up as contactQuarters } from './0551-contact-quarters.ts'
import { up as selectiveLookups } from './0552-selective-lookups.ts'
import { up as operatorAccount } from './0560-operator-account.ts'
import { up as privateAddressGrants } from './0561-private-address-grants.ts'
import { up as shortPartnerSessions } from './0570-short-partner-sessions.ts'
import { up as holders } from './0571-holders.ts'
import { up as holdersFromAuditLog } from './0572-holders-from-audit-log.ts'
import { up as misreadFeeds } from './0580-misread-feeds.ts'
import { up as rejectedRecords } from './0581-rejected-records.ts'
import { up as sessionsBeforeRequired } from './0585-sessions-before-required.ts'
import { up as leases } from './0600-leases.ts'
import { up as uploadColumns } from './0610-upload-columns.ts'
import { up as indicatorDetails } from './0620-indicator-details.ts'
import { up as blockListSizes } from './0630-block-list-sizes.ts'
import { up as segments } from './0700-segments.ts'
import { up as segmentLocation } from './0710-segment-location.ts'
import { up as sweepsAndRecounts } from './0730-sweeps-and-recounts.ts'
import { up as uploadFormats } from './0731-upload-formats.ts'
import { up as machines } from './0740-machines.ts'
import { up as unsettledSites } from './0741-unsettled-sites.ts'
import { up as findingsByMachine } from './0750-findings-by-machine.ts'
import { up as sightingsToEvents } from './0790-sightings-to-events.ts'
import { up as unjudgedTraffic } from './0800-unjudged-traffic.ts'
import { up as referenceLists } from './0810-reference-lists.ts'
import { up as leads } from './0820-leads.ts'
import { up as leadDismissals } from './0821-lead-dismissals.ts'
import { up as claimBatch } from './0830-claim-batch.ts'
import { up as technicians } from './0900-technicians.ts'
import { up as incidentChanges } from './0901-incident-changes.ts'
import { up as subscriptionStates } from './0910-subscription-states.ts'
import { up as alertChannels } from './0920-alert-channels.ts'
import { up as providerPolicy } from './0930-provider-policy.ts'
import { up as brands } from './0940-brands.ts'
import { up as reports } from './0941-reports.ts'
import { up as departures } from './0942-departures.ts'
import { up as passkeys } from './1000-passkeys.ts'
import { up as openIdConnect } from './1001-openid-connect.ts'
import { up as shownInvitations } from './1010-shown-invitations.ts'
import { up as roamingDevices } from './1020-roaming-devices.ts'
import { up as closedByRule } from './1030-closed-by-rule.ts'
import { up as listProbes } from './1040-list-probes.ts'

/** In the order in which they run. A database stores the names, so none may change. */
export const MIGRATIONS: Record<string, (db: Kysely<unknown>) => Promise<void>> = {
  '0001-companies': companies,
  '0002-accounts': accounts,
  '0003-audit': audit,
  '0004-rate-limits': rateLimits,
  '0005-tokens': tokens,
  '0010-collectors': collectors,
  '0011-gateway-addresses': gatewayAddresses,
  '0020-road': pipeline,
  '0021-notifications': notifications,
  '0022-uploads': uploads,
  '0023-sample': sample,
  '0030-indicators': indicators,
  '0040-second-factors': secondFactors,
  '0050-sso': sso,
  '0060-jobs': jobs,
  '0061-pending-accounts': pendingAccounts,
  '0062-invitations': invitations,
  '0070-billing': billing,
  '0080-partners': partners,
  '0090-marketplace': marketplace,
  '0100-appliances': appliances,
  '0101-diagnostics': diagnostics,
  '0110-labels': labels,
  '0111-silences': silences,
  '0200-incidents': incidents,
  '0210-detector-states': detectorStates,
  '0220-sign-in-countries': signInCountries,
  '0230-subscriptions': subscriptions,
  '0232-retention': retention,
  '0240-feeds': feeds,
  '0250-alerts': alerts,
  '0251-webhooks': webhooks,
  '0252-block-lists': blockLists,
  '0260-spambox': spambox,
  '0300-findings-by-time': findingsByTime,
  '0310-label-counts': labelCounts,
  '0311-finding-days': findingDays,
  '0312-visits': visits,
  '0450-known-addresses': knownAddresses,
  '0460-secret-check': secretCheck,
  '0461-source-sizes': sourceSizes,
  '0470-covering-key': coveringKey,
  '0500-coverage': coverage,
  '0510-batch-fingerprints': batchFingerprints,
  '0511-collector-reasons': collectorReasons,
  '0512-future-times': futureTimes,
  '0520-overlapping-uploads': overlappingUploads,
  '0530-exceptions-and-starts': exceptionsAndStarts,
  '0531-keyed-feeds-per-company': keyedFeedsPerCompany,
  '0532-private-indicators': privateIndicators,
  '0540-retired-collectors': retiredCollectors,
  '0541-lasting-incidents': lastingIncidents,
  '0550-label-recounts': labelRecounts,
  '0551-contact-quarters': contactQuarters,
  '0552-selective-lookups': selectiveLookups,
  '0560-operator-account': operatorAccount,
  '0561-private-address-grants': privateAddressGrants,
  '0570-short-partner-sessions': shortPartnerSessions,
  '0571-holders': holders,
  '0572-holders-from-audit-log': holdersFromAuditLog,
  '0580-misread-feeds': misreadFeeds,
  '0581-rejected-records': rejectedRecords,
  '0585-sessions-before-required': sessionsBeforeRequired,
  '0600-leases': leases,
  '0610-upload-columns': uploadColumns,
  '0620-indicator-details': indicatorDetails,
  '0630-block-list-sizes': blockListSizes,
  '0700-segments': segments,
  '0710-segment-location': segmentLocation,
  '0730-sweeps-and-recounts': sweepsAndRecounts,
  '0731-upload-formats': uploadFormats,
  '0740-machines': machines,
  '0741-unsettled-sites': unsettledSites,
  '0750-findings-by-machine': findingsByMachine,
  '0790-sightings-to-events': sightingsToEvents,
  '0800-unjudged-traffic': unjudgedTraffic,
  '0810-reference-lists': referenceLists,
  '0820-leads': leads,
  '0821-lead-dismissals': leadDismissals,
  '0830-claim-batch': claimBatch,
  '0900-technicians': technicians,
  '0901-incident-changes': incidentChanges,
  '0910-subscription-states': subscriptionStates,
  '0920-alert-channels': alertChannels,
  '0930-provider-policy': providerPolicy,
  '0940-brands': brands,
  '0941-reports': reports,
  '0942-departures': departures,
  '1000-passkeys': passkeys,
  '1001-openid-connect': openIdConnect,
  '1010-shown-invitations': shownInvitations,
  '1020-roaming-devices': roamingDevices,
  '1030-closed-by-rule': closedByRule,
  '1040-list-probes': listProbes,
}
