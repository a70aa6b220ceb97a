import { hostStyles } from '../theme/host-styles.ts'
import { keepKeystroke, KEY_EVENTS } from './keystrokes.ts'
import { adoptStyles } from './sheet.ts'
import { slottedRule } from './slotted-rule.ts'

export interface LightForm {
  form: HTMLFormElement
  /** The parent of the slotted controls. */
  fields: HTMLElement
  /** Holds the layout. */
  root: ShadowRoot
}

// The page's rules match these nodes too, so each starts again from the browser's own.
const fieldsStyles = `
  :host { all: unset !important; display: block !important }
  :host::before, :host::after { content: none !important }
  ::slotted(*) { all: revert !important }
  ::slotted(*)::before, ::slotted(*)::after { content: none !important }
  ::slotted([hidden][hidden][hidden]) { display: none !important }
  ${hostStyles}
  ${slottedRule(hostStyles)}
`

export function createLightForm(slot: string): LightForm {
  const form = document.createElement('form')
  form.slot = slot
  form.noValidate = true
  // Even an extension's form.submit(), which fires no event, then sends no request.
  form.method = 'dialog'
  form.submit = (): void => form.requestSubmit()
  form.addEventListener('submit', (event) => {
    event.preventDefault()
    event.stopPropagation()
  })
  for (const type of KEY_EVENTS) form.addEventListener(type, keepKeystroke)

  const fields = form.appendChild(document.createElement('sonde-fields'))
  const root = fields.attachShadow({ mode: 'open' })
  adoptStyles(root, fieldsStyles)
  return { form, fields, root }
}

/** Read from the fields, because a password manager may fill them without any event. */
export function shownValues(form: HTMLFormElement): Record<string, string> {
  const entries = [...new FormData(form)].map(([name, value]) => [name, String(value)] as const)
  return Object.fromEntries(entries)
}
