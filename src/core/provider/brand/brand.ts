import { getBrand, removeBrand, setBrand, type Brand } from '../../../contract/api/brand.ts'
import { BAD_LOGO, brandRules, LOGO_TYPES, MAX_LOGO_BYTES } from '../../../contract/rules/brand.ts'
import { reloaded } from '../../runtime/forms/reloaded.ts'
import { createSettingsForm, type SettingsForm } from '../../runtime/forms/settings-form.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import type { Session } from '../../runtime/session/types.ts'
import type { Message } from '../../../contract/i18n/message.ts'

export interface BrandControl extends Loader<Brand | null> {
  /** Its `logo` is the image's address: a data URL for one that is not saved yet. */
  form: SettingsForm<keyof typeof brandRules | 'logo'>
  /** Puts an image into the form, or gives what is wrong with it. */
  chooseLogo(file: Blob): Promise<Message | undefined>
  /** Rejects with an `ApiError`. */
  remove(): Promise<void>
}

export function createBrandControl(session: Session): BrandControl {
  const loader = createLoader(session, {
    topics: ['company'],
    load: async ({ call }) => (await call(getBrand)).brand,
  })
  const showChange = (): Promise<unknown> => Promise.all([reloaded(loader), session.check()])
  const form: BrandControl['form'] = createSettingsForm(session, {
    rules: { ...brandRules, logo: null },
    async save({ name, accent, support_email }, edits) {
      const logo = edits.logo?.replace(/^data:[^,]*,/, '')
      await session.call(setBrand, { body: { name, accent, support_email, logo } })
      await showChange()
    },
  })
  return {
    ...loader,
    form,
    async chooseLogo(file) {
      if (file.size > MAX_LOGO_BYTES || !LOGO_TYPES.includes(file.type)) return BAD_LOGO
      const bytes = await file.arrayBuffer().catch(() => undefined)
      if (!bytes?.byteLength) return BAD_LOGO
      const binary = Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join('')
      form.set('logo', `data:${file.type};base64,${btoa(binary)}`)
      return undefined
    },
    async remove() {
      await session.call(removeBrand)
      await showChange()
    },
  }
}
