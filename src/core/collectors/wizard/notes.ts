import type { WritableAtom } from 'nanostores'
import { is, object, record, string } from 'superstruct'
import type { Shape } from '../../../contract/api/endpoint.ts'
import { readItem, writeItem } from '../../runtime/environment/storage.ts'
import type { SettingsForm } from '../../runtime/forms/settings-form.ts'
import type { Session } from '../../runtime/session/types.ts'

type All = Record<string, unknown>

export const TYPED_FIELDS = record(string(), string())

export interface WizardNotes {
  read<Value>(name: string, shape: Shape<Value>): Value | undefined
  /** Undefined forgets it. */
  write(name: string, value: unknown): void
  /** Gives a store what was noted, and notes each of its changes. */
  keep<Value>(name: string, shape: Shape<Value>, $store: WritableAtom<Value>): void
  /** The same for a form's unsaved edits. */
  keepDraft<Field extends string>(name: string, form: SettingsForm<Field>): void
  clear(): void
}

/**
 * What a person has typed and chosen in the wizard, kept in the tab so that it outlasts Back and a
 * reload. It never holds a secret. Get it through `session.shared`.
 */
export function createWizardNotes(session: Session): WizardNotes {
  const { tabStorage } = session.environment
  /** Where storage is blocked, the notes last as long as the page. */
  const known = new Map<string, All>()

  function key(): string {
    const { scope = '' } = session.$settings.get()
    const owner = `${session.$user.get()?.uid}:${session.$company.get()?.uuid}`
    return `sonde:wizard-notes:${session.$apiUrl.get()}:${scope}:${owner}`
  }

  function stored(): All {
    try {
      const value: unknown = JSON.parse(readItem(tabStorage, key()) ?? '{}')
      return is(value, object()) ? value : {}
    } catch {
      return {}
    }
  }

  const all = (): All => known.get(key()) ?? stored()

  function save(next: All): void {
    known.set(key(), next)
    writeItem(tabStorage, key(), JSON.stringify(next))
  }

  const notes: WizardNotes = {
    read(name, shape) {
      const value = all()[name]
      return shape.is(value) ? value : undefined
    },
    write: (name, value) => save({ ...all(), [name]: value }),
    keep(name, shape, $store) {
      const noted = notes.read(name, shape)
      if (noted !== undefined) $store.set(noted)
      $store.listen((value) => notes.write(name, value))
    },
    keepDraft<Field extends string>(name: string, form: SettingsForm<Field>) {
      const noted = Object.entries(notes.read(name, TYPED_FIELDS) ?? {})
      for (const [field, value] of noted) form.set(field as Field, value)
      form.$draft.listen(({ edits }) => notes.write(name, edits))
    },
    clear: () => save({}),
  }
  return notes
}
