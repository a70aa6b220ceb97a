import * as brand from '../../../../../src/contract/api/brand.ts'
import * as departures from '../../../../../src/contract/api/departures.ts'
import * as reports from '../../../../../src/contract/api/reports.ts'
import { WHO, type Entry } from '../entry.ts'

const reads = { scope: 'reports:read' }
const writes = { scope: 'customers:write' }

export const entries: Entry[] = [
  [brand.getBrand, WHO.anyManager],
  [brand.setBrand, WHO.anyManager],
  [brand.removeBrand, WHO.anyManager],
  [brand.getBrandLogo, WHO.anyone],

  [reports.listReportPeriods, WHO.readers, reads],
  [reports.downloadReport, WHO.readers, reads],
  [reports.sendReport, WHO.admins, writes],
  [reports.getReportSettings, WHO.admins, reads],
  [reports.setReportSchedule, WHO.admins, writes],
  [reports.removeReportSchedule, WHO.admins, writes],
  [reports.getDefaultReportSchedule, WHO.anyManager, reads],
  [reports.setDefaultReportSchedule, WHO.anyManager],
  [reports.exportUsage, WHO.anyManager, reads],

  [departures.listDepartures, WHO.anyManager, { scope: 'customers:read' }],
  [departures.offerHandover, WHO.anyManager, writes],
  [departures.acceptHandover, WHO.anyManager, writes],
  [departures.cancelHandover, WHO.anyManager, writes],
  [departures.scheduleCustomerDeletion, WHO.anyManager, writes],
  [departures.cancelCustomerDeletion, WHO.anyManager, writes],
  [departures.getCompanyDeparture, WHO.staff],
  [departures.approveHandover, WHO.staff],
  [departures.refuseHandover, WHO.staff],
  [departures.scheduleCompanyDeletion, WHO.owners],
  [departures.cancelCompanyDeletion, WHO.staff],
  [departures.createCompanyExport, WHO.adminsInPerson, writes],
  [departures.downloadCompanyExport, WHO.anyone],
]
