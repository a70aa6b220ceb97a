import { atom, computed, map, type ReadableAtom } from 'nanostores'
import { toApiError } from '../../runtime/client/error.ts'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import { isVisiting } from '../../runtime/forms/permissions.ts'
import { createGeolocation } from '../../runtime/loader/geolocation.ts'
import {
  validateCollectorName,
  validateGatewayAddresses,
} from '../../../contract/rules/validation-gateway.ts'
import type { Session } from '../../runtime/session/types.ts'
import { createGateway, updateGateway, type Gateway } from '../../../contract/api/gateways.ts'
import { chosenSiteId, SITE_RULES, type SiteChoice } from '../sites/choice.ts'
import { moveToChosenSite } from '../sites/sites.ts'

interface Values extends SiteChoice {
  name: string
  /** Separated by line breaks, spaces, commas or semicolons. */
  addresses: string
}

type Errors = Partial<Record<keyof Values | 'base', Message | string>>

interface GatewayForm {
  /** `isSuggested` says that the address is the caller's own, and not one that was typed. */
  $values: ReadableAtom<Values & { isSuggested: boolean }>
  $errors: ReadableAtom<Errors>
  $saving: ReadableAtom<boolean>
  set(field: keyof Values, value: string): void
  /** Gives the saved gateway, or nothing if `$errors` says why not. */
  submit(): Promise<Gateway | undefined>
}

/** Changes `existing` if there is one, and otherwise creates a gateway. */
export function createGatewayForm(session: Session, existing?: Gateway): GatewayForm {
  const $typed = map<Partial<Values>>(
    existing ? { name: existing.name, addresses: existing.addresses.join('\n') } : {},
  )
  const $errors = map<Errors>({})
  const $saving = atom(false)
  // A technician's browser is not at the customer's address.
  const $location: ReadableAtom<{ data?: { ip: string } }> = isVisiting(session)
    ? atom({})
    : session.shared(createGeolocation).$state

  // The suggestions give way to whatever is typed, even if they arrive after it.
  const $values = computed([$typed, $location, session.$i18n], (typed, location) => ({
    name: typed.name ?? session.translate(msg('Main office')),
    addresses: typed.addresses ?? location.data?.ip ?? '',
    site_id: typed.site_id ?? existing?.site_id ?? '',
    site_name: typed.site_name ?? '',
    isSuggested: typed.addresses === undefined && location.data !== undefined,
  }))

  function set(field: keyof Values, value: string): void {
    $typed.setKey(field, value)
    $errors.setKey(field, undefined)
  }

  async function submit(): Promise<Gateway | undefined> {
    if ($saving.get()) return undefined
    const { name, addresses: written, ...site } = $values.get()
    const addresses = written.split(/[\s,;]+/).filter(Boolean)
    const errors = {
      name: validateCollectorName(name),
      addresses: validateGatewayAddresses(addresses),
      site_name: SITE_RULES.site_name(site.site_name, site),
    }
    $errors.set(errors)
    if (Object.values(errors).some(Boolean)) return undefined

    $saving.set(true)
    const gateway = { name: name.trim(), addresses }
    try {
      if (!existing) {
        const site_id = await chosenSiteId(session, site)
        return await session.call(createGateway, { body: { gateway: { ...gateway, site_id } } })
      }
      await moveToChosenSite(session, existing, site)
      const params = { gatewayUuid: existing.id }
      return await session.call(updateGateway, { params, body: { gateway } })
    } catch (thrown) {
      const error = toApiError(thrown)
      const fields = {
        name: error.errors.name?.[0],
        addresses: error.errors.addresses?.[0],
        site_name: error.errors.site_name?.[0],
      }
      $errors.set(Object.values(fields).some(Boolean) ? fields : { base: error.text })
      session.report(error)
      return undefined
    } finally {
      $saving.set(false)
    }
  }

  return { $values, $errors, $saving, set, submit }
}
