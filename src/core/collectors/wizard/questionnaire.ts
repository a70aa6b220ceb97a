import { atom, computed, type ReadableAtom } from 'nanostores'
import { boolean, enums, optional, string, type, type Infer } from 'superstruct'
import type { Message } from '../../../contract/i18n/message.ts'
import { createLoader } from '../../runtime/loader/loader.ts'
import type { Session } from '../../runtime/session/types.ts'
import { getDeviceCatalogue, type DeviceCatalogue } from '../../../contract/api/devices.ts'
import { createFirstRunCheck, type FirstRun } from './first-run.ts'
import { METADATA_TYPES, type ApplianceFlow } from './metadata-types.ts'
import type { NavigationState } from './navigation.ts'
import { createWizardNotes } from './notes.ts'

interface ConnectOption {
  label: string
  value: string
  /** The metadata type that the device is listed under. */
  group: Message
  state: NavigationState
}

export interface Selection {
  /** Whether the person can deploy a virtual machine. */
  able?: boolean
  collect?: ApplianceFlow
  connect?: ConnectOption
}

interface QuestionnaireState {
  status: 'loading' | FirstRun
  /** Something did not load. The questions are still asked, so that nobody is stuck. */
  failed: boolean
  selection: Selection
  options: ConnectOption[]
  /** Where Next leads. Undefined until the choices are complete. */
  next?: { view: '/start/gateways' | `/start/appliance-${ApplianceFlow}`; state: NavigationState }
}

export interface Questionnaire {
  $state: ReadableAtom<QuestionnaireState>
  setAble(able: boolean): void
  setCollect(collect: ApplianceFlow): void
  setConnect(value: string): void
  retry(): void
}

const answers = type({
  able: optional(boolean()),
  collect: optional(enums(['firewall', 'proxy', 'dns'])),
  connect: optional(string()),
})

type Answers = Infer<typeof answers>

function optionsFor(collect?: ApplianceFlow, catalogue?: DeviceCatalogue): ConnectOption[] {
  return METADATA_TYPES.filter(({ flow }) => flow === collect).flatMap(({ label, category }) => {
    const key = category || 'dns-resolver'
    const devices = catalogue?.['collector-types'][key]?.supported_devices ?? []
    return devices.map(({ id, description }) => ({
      label: description,
      value: `${key}/${id}`,
      group: label,
      state: { label: label.id, category, device: id },
    }))
  })
}

function nextOf({ able, collect, connect }: Selection): QuestionnaireState['next'] {
  if (able === false) return { view: '/start/gateways', state: {} }
  if (!able || !collect || !connect) return undefined
  return { view: `/start/appliance-${collect}`, state: connect.state }
}

export function createQuestionnaire(session: Session): Questionnaire {
  const $answers = atom<Answers>({})
  session.shared(createWizardNotes).keep('answers', answers, $answers)
  const check = createFirstRunCheck(session)
  const catalogue = createLoader(session, {
    inputs: [session.$language],
    load: ({ call }) => call(getDeviceCatalogue),
  })

  const $state = computed(
    [check.$state, catalogue.$state, $answers],
    (firstRun, devices, { able, collect, connect }): QuestionnaireState => {
      const options = optionsFor(collect, devices.data)
      const selection = { able, collect, connect: options.find(({ value }) => value === connect) }
      return {
        status: firstRun.data ?? (firstRun.error ? 'ask' : 'loading'),
        failed: Boolean(firstRun.error ?? devices.error),
        selection,
        options,
        next: nextOf(selection),
      }
    },
  )

  const choose = (changes: Answers): void => $answers.set({ ...$answers.get(), ...changes })

  return {
    $state,
    setAble: (able) => choose({ able }),
    setCollect(collect) {
      if (collect !== $answers.get().collect) choose({ collect, connect: undefined })
    },
    setConnect: (connect) => choose({ connect }),
    retry() {
      check.refresh()
      catalogue.refresh()
    },
  }
}
