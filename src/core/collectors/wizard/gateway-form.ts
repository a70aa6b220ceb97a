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
import { createNameCheck, unusedName } from '../names.ts'
import { chosenSiteId, SITE_RULES, type SiteChoice } from '../sites/choice.ts'
import { moveToChosenSite } from '../sites/sites.ts'
import { createWizardNotes, TYPED_FIELDS } from './notes.ts'
import { GATEWAY_FLOW } from './setup-steps.ts'

interface Values extends SiteChoice {
  name: string
  /** Separated by line breaks, spaces, commas or semicolons. */
  addresses: string
  /** Not empty for a gateway that has no address, and answers only its roaming devices. */
  roaming: string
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
export function createGatewayForm(
  session: Session,
  $takenNames: ReadableAtom<string[]>,
  existing?: Gateway,
): GatewayForm {
  const $typed = atom<Record<string, string>>({})
  const draft = `draft ${existing?.id ?? GATEWAY_FLOW}`
  const notes = session.shared(createWizardNotes)
  notes.keep(draft, TYPED_FIELDS, $typed)
  const checkName = createNameCheck(session, 'gateway')
  const $errors = map<Errors>({})
  const $saving = atom(false)
  // A technician's browser is not at the customer's address.
  const $location: ReadableAtom<{ data?: { ip: string } }> = isVisiting(session)
    ? atom({})
    : session.shared(createGeolocation).$state

  // The suggestions give way to whatever is typed, even if they arrive after it.
  const $values = computed(
    [$typed, $location, $takenNames, session.$i18n],
    (typed, location, taken) => ({
      name:
        typed.name ?? existing?.name ?? unusedName(session.translate(msg('Main office')), taken),
      addresses: typed.addresses ?? existing?.addresses.join('\n') ?? location.data?.ip ?? '',
      roaming: typed.roaming ?? (existing?.addresses.length === 0 ? 'yes' : ''),
      site_id: typed.site_id ?? existing?.site_id ?? '',
      site_name: typed.site_name ?? '',
      isSuggested: !existing && typed.addresses === undefined && location.data !== undefined,
    }),
  )

  function set(field: keyof Values, value: string): void {
    $typed.set({ ...$typed.get(), [field]: value })
    $errors.setKey(field, undefined)
  }

  async function save(
    gateway: { name: string; addresses: string[]; roaming: boolean },
    site: SiteChoice,
  ): Promise<Gateway> {
    if (existing) {
      await moveToChosenSite(session, existing, site)
      return session.call(updateGateway, {
        params: { gatewayUuid: existing.id },
        body: { gateway },
      })
    }
    const site_id = await chosenSiteId(session, site)
    await checkName(gateway.name, site_id)
    return session.call(createGateway, { body: { gateway: { ...gateway, site_id } } })
  }

  async function submit(): Promise<Gateway | undefined> {
    if ($saving.get()) return undefined
    const { name, addresses: written, roaming: ticked, ...site } = $values.get()
    const roaming = ticked !== ''
    const addresses = roaming ? [] : written.split(/[\s,;]+/).filter(Boolean)
    const errors = {
      name: validateCollectorName(name),
      addresses: validateGatewayAddresses(addresses, roaming),
      site_name: SITE_RULES.site_name(site.site_name, site),
    }
    $errors.set(errors)
    if (Object.values(errors).some(Boolean)) return undefined

    $saving.set(true)
    try {
      const saved = await save({ name: name.trim(), addresses, roaming }, site)
      notes.write(draft, undefined)
      return saved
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
