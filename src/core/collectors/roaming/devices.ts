import { atom, type WritableAtom } from 'nanostores'
import { enums, string } from 'superstruct'
import * as wire from '../../../contract/api/roaming.ts'
import { validateDeviceName } from '../../../contract/rules/validation-gateway.ts'
import { createSettingsForm, type SettingsForm } from '../../runtime/forms/settings-form.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import { createPagedList, type PagedList } from '../../runtime/loader/paged-list.ts'
import type { Session } from '../../runtime/session/types.ts'
import { createWizardNotes } from '../wizard/notes.ts'
import { PLATFORMS, type Platform } from './guides.ts'

const PAGE_SIZE = 10

export interface RoamingDevices {
  list: PagedList<wire.RoamingDevice>
  $search: WritableAtom<string>
  /** Adds a device and opens its set-up. */
  form: SettingsForm<'name'>
  /** The id of the device whose set-up is open, or empty. */
  $opened: WritableAtom<string>
  $platform: WritableAtom<Platform>
  /** Loading it makes the person a holder of the secret, so it is loaded only when asked for. */
  watchSetup(id: string): Loader<wire.RoamingSetup>
  /** These reject with an `ApiError`. */
  rotate(id: string): Promise<void>
  revoke(id: string): Promise<void>
}

export function createRoamingDevices(session: Session, gatewayUuid: string): RoamingDevices {
  const notes = session.shared(createWizardNotes)
  const at = (deviceUuid: string): { params: { gatewayUuid: string; deviceUuid: string } } => ({
    params: { gatewayUuid, deviceUuid },
  })
  const $search = atom('')
  const $opened = atom('')
  const $platform = atom<Platform>('windows')
  const list = createPagedList(session, {
    topics: ['collectors'],
    pageSize: PAGE_SIZE,
    filters: [$search],
    load: ({ call }, page) =>
      call(wire.listRoamingDevices, {
        params: { gatewayUuid },
        query: { ...page, search: $search.get().trim() || undefined },
      }),
  })
  const form = createSettingsForm<'name'>(session, {
    rules: { name: validateDeviceName },
    async save(device) {
      const body = { device }
      const added = await session.call(wire.createRoamingDevice, { params: { gatewayUuid }, body })
      list.setPage(1)
      list.reload()
      $opened.set(added.id)
    },
  })
  notes.keep(`device of ${gatewayUuid}`, string(), $opened)
  notes.keep('platform', enums(PLATFORMS), $platform)
  notes.keepDraft(`new device of ${gatewayUuid}`, form)

  return {
    list,
    $search,
    form,
    $opened,
    $platform,
    watchSetup: (id) =>
      createLoader(session, {
        topics: ['collectors'],
        load: ({ call }) => call(wire.getRoamingSetup, at(id)),
      }),
    async rotate(id) {
      await session.call(wire.rotateRoamingSecret, at(id))
      list.reload()
      $opened.set(id)
    },
    async revoke(id) {
      if ($opened.get() === id) $opened.set('')
      await session.call(wire.deleteRoamingDevice, at(id))
      list.reload()
    },
  }
}
