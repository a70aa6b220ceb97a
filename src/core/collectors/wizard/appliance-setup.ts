import type { DataSource } from '../../../contract/rules/data-sources.ts'
import { validateCollectorName } from '../../../contract/rules/validation-gateway.ts'
import { HOUR } from '../../../contract/rules/wall-clock.ts'
import type { Session } from '../../runtime/session/types.ts'
import { createSettingsForm, type SettingsForm } from '../../runtime/forms/settings-form.ts'
import {
  createAppliance,
  getAppliance,
  listAppliances,
  type Appliance,
} from '../../../contract/api/appliances.ts'
import { updateCollector } from '../../../contract/api/collector-list.ts'
import { MAX_PAGE_SIZE } from '../../../contract/api/paging.ts'
import { createNameCheck } from '../names.ts'
import { chosenSiteId, SITE_RULES, type SiteField } from '../sites/choice.ts'
import { moveToChosenSite } from '../sites/sites.ts'
import { createWizardNotes } from './notes.ts'
import { applianceFlow, createSetupSteps, type SetupSteps } from './setup-steps.ts'

/** What an appliance is for. An empty category with a DNS source makes it the resolver. */
export interface Purpose {
  source: DataSource
  category: string
}

/** After the first run, an appliance is resumed only while it is silent or less than an hour old. */
export function createApplianceSetup(
  session: Session,
  { source, category }: Purpose,
  firstRun: boolean,
): SetupSteps<Appliance> {
  function isUnfinished({ events, created_at }: Appliance): boolean {
    return events === 0 || session.environment.clock.now() - Date.parse(created_at) < HOUR
  }

  return createSetupSteps(session, {
    flow: applianceFlow(category),
    async list(call) {
      const [, newest] = await call(listAppliances, { query: { items: MAX_PAGE_SIZE } })
      return newest.filter((found) => found.source === source && found.category === category)
    },
    resumes: (appliance) => firstRun || isUnfinished(appliance),
  })
}

type Field = 'name' | 'device' | 'time_zone' | SiteField

interface FormOptions {
  purpose: Purpose
  /** The appliance to change. Without it one is created. */
  existingId?: string
  onSaved(appliance: Appliance): void
}

export function createApplianceForm(
  session: Session,
  { purpose, existingId, onSaved }: FormOptions,
): SettingsForm<Field> {
  const checkName = createNameCheck(session, 'appliance')
  const form = createSettingsForm<Field>(session, {
    rules: { name: validateCollectorName, device: null, time_zone: null, ...SITE_RULES },
    async save({ name, device, time_zone, ...site }, edits) {
      const fields = { name: name.trim(), device: device || null, time_zone }
      if (!existingId) {
        const site_id = await chosenSiteId(session, site)
        await checkName(name, site_id)
        const body = { appliance: { ...fields, ...purpose, site_id } }
        return onSaved(await session.call(createAppliance, { body }))
      }
      const params = { collectorUuid: existingId }
      await session.call(updateCollector, { params, body: { collector: fields } })
      if (edits.site_id) await moveToChosenSite(session, { id: existingId }, site)
      onSaved(await session.call(getAppliance, { params }))
    },
  })
  const draft = `draft ${existingId ?? applianceFlow(purpose.category)}`
  session.shared(createWizardNotes).keepDraft(draft, form)
  return form
}
