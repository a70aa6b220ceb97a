import { atom, type ReadableAtom } from 'nanostores'
import { createForm, type FormState } from './form.ts'
import type { Message } from '../../../contract/i18n/message.ts'
import type { Session } from '../session/types.ts'

export type Values<Field extends string> = Record<Field, string>

interface Draft<Field extends string> {
  /** Only what the person changed, so that the other fields follow the server. */
  edits: Partial<Values<Field>>
  /** From a save until the next edit, and briefly, as other changes can outdate it. */
  saved: boolean
}

export interface SettingsForm<Field extends string> {
  $state: ReadableAtom<FormState<Field>>
  $draft: ReadableAtom<Draft<Field>>
  set(field: Field, value: string): void
  /** Saves the edits laid over `stored`. True if the server accepted them. Never rejects. */
  submit(stored: Values<Field>): Promise<boolean>
}

interface SettingsFormOptions<Field extends string> {
  /** Every field, in the order shown. `null` is a field with nothing to check. */
  rules: Record<Field, ((value: string, all: Values<Field>) => Message | undefined) | null>
  /** The edits are dropped once this resolves, so the stored values should be new by then. */
  save(values: Values<Field>, edits: Partial<Values<Field>>): Promise<unknown>
}

const SAVED_NOTICE_MS = 10_000

/** A form over values that the server holds, and that may change while it is open. */
export function createSettingsForm<Field extends string>(
  session: Session,
  { rules, save }: SettingsFormOptions<Field>,
): SettingsForm<Field> {
  const $draft = atom<Draft<Field>>({ edits: {}, saved: false })
  const fields = Object.keys(rules) as Field[]
  let submitted: Values<Field> | undefined
  const checks = Object.fromEntries(
    fields.map((field) => [
      field,
      (value: string) => submitted && rules[field]?.(value, submitted),
    ]),
  ) as Record<Field, (value: string) => Message | undefined>

  const form = createForm(session, checks, async (values) => {
    const { edits } = $draft.get()
    await save(values, edits)
    // What was typed while the save was under way is not saved yet.
    if ($draft.get().edits !== edits) return
    const draft = { edits: {}, saved: true }
    $draft.set(draft)
    setTimeout(() => {
      if ($draft.get() === draft) $draft.set({ ...draft, saved: false })
    }, SAVED_NOTICE_MS)
  })

  return {
    $state: form.$state,
    $draft,
    set(field, value) {
      $draft.set({ edits: { ...$draft.get().edits, [field]: value }, saved: false })
      form.edit(field)
    },
    submit(stored) {
      submitted = { ...stored, ...$draft.get().edits }
      return form.submit(submitted).finally(() => (submitted = undefined))
    },
  }
}
