import { atom, type WritableAtom } from 'nanostores'
import { createPagedList, type PagedList } from '../runtime/loader/paged-list.ts'
import {
  validateCollectorName,
  validateGatewayAddresses,
} from '../../contract/rules/validation-gateway.ts'
import type { Session } from '../runtime/session/types.ts'
import { setCollectorApiKey } from '../runtime/session/user-updates.ts'
import { splitEntries } from '../runtime/forms/entries.ts'
import { createSettingsForm, type SettingsForm } from '../runtime/forms/settings-form.ts'
import { createAppliance, rotateAppliance } from '../../contract/api/appliances.ts'
import {
  createCollector,
  deleteCollector,
  listCollectors,
  updateCollector,
  type ListedCollector,
} from '../../contract/api/collector-list.ts'
import { rotateCollectorKey } from '../../contract/api/company-settings.ts'
import { listRetiredCollectors, type RetiredCollector } from '../../contract/api/erasure.ts'
import { updateGateway } from '../../contract/api/gateways.ts'
import { createNameCheck } from './names.ts'
import { chosenSiteId, SITE_RULES, type SiteField } from './sites/choice.ts'
import { moveToChosenSite } from './sites/sites.ts'

/** The collectors that the wizard does not make. */
export type Addition = 'custom' | 'netflow'

type AddField = 'name' | 'source' | 'time_zone' | SiteField
type EditField = 'name' | 'addresses' | 'time_zone' | SiteField

export interface Collectors {
  list: PagedList<ListedCollector>
  retired: PagedList<RetiredCollector>
  $search: WritableAtom<string>
  /** The one whose set-up is open. Adding a collector or rotating its key opens it. */
  $opened: WritableAtom<{ id: string; name: string; kind?: string } | undefined>
  createAddForm(addition: Addition): SettingsForm<AddField>
  createEditForm(collector: ListedCollector): SettingsForm<EditField>
  /** These reject with an `ApiError`. A custom collector's key is the whole company's. */
  rotateKey(collector: ListedCollector): Promise<void>
  retire(id: string): Promise<void>
}

export function createCollectors(session: Session): Collectors {
  const $search = atom('')
  const $opened: Collectors['$opened'] = atom()
  const list = createPagedList(session, {
    topics: ['collectors'],
    filters: [$search],
    load: ({ call }, page) =>
      call(listCollectors, { query: { ...page, search: $search.get().trim() || undefined } }),
  })
  const retired = createPagedList(session, {
    topics: ['collectors'],
    load: ({ call }, query) => call(listRetiredCollectors, { query }),
  })

  return {
    list,
    retired,
    $search,
    $opened,
    createAddForm(addition) {
      const checkName = createNameCheck(session, addition === 'custom' ? 'custom' : 'appliance')
      return createSettingsForm<AddField>(session, {
        rules: { name: validateCollectorName, source: null, time_zone: null, ...SITE_RULES },
        async save({ name, source, time_zone, ...site }) {
          const values = { name, source, time_zone, site_id: await chosenSiteId(session, site) }
          await checkName(name, values.site_id)
          const added = await (addition === 'custom'
            ? session.call(createCollector, { body: { collector: values } })
            : session.call(createAppliance, {
                body: { appliance: { ...values, source: 'netflow' } },
              }))
          list.setPage(1)
          list.reload()
          $opened.set(added)
        },
      })
    },
    createEditForm: ({ id, kind }) =>
      createSettingsForm<EditField>(session, {
        rules: {
          name: validateCollectorName,
          addresses:
            kind === 'gateway'
              ? (text) => validateGatewayAddresses(splitEntries(text), true)
              : null,
          time_zone: null,
          ...SITE_RULES,
        },
        async save(values, { name, addresses, time_zone, site_id }) {
          if (addresses === undefined) {
            const collector = { name, time_zone }
            await session.call(updateCollector, {
              params: { collectorUuid: id },
              body: { collector },
            })
          } else {
            const gateway = { name, addresses: splitEntries(addresses), roaming: true }
            await session.call(updateGateway, { params: { gatewayUuid: id }, body: { gateway } })
          }
          if (site_id !== undefined) await moveToChosenSite(session, { id }, values)
          list.reload()
        },
      }),
    async rotateKey(collector) {
      if (collector.kind === 'custom') {
        const { custom_collector_api_key: key } = await session.call(rotateCollectorKey)
        setCollectorApiKey(session, key)
      } else {
        await session.call(rotateAppliance, { params: { collectorUuid: collector.id } })
      }
      list.reload()
      $opened.set(collector)
    },
    async retire(collectorUuid) {
      await session.call(deleteCollector, { params: { collectorUuid } })
      list.reload()
      retired.reload()
    },
  }
}
