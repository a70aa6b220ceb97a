import { atom, computed, type ReadableAtom } from 'nanostores'
import { enums, optional, string, type, type Infer } from 'superstruct'
import type { Call } from '../../runtime/client/call.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import type { Session } from '../../runtime/session/types.ts'
import type { Collector } from '../../../contract/api/collectors.ts'
import { noteStepBack } from './first-run.ts'
import { createWizardNotes } from './notes.ts'

const place = type({ name: enums(['create', 'configure']), id: optional(string()) })

type Place = Infer<typeof place>

export type SetupStep<Kind> =
  /** With a collector, the person came back to change it. */
  { name: 'create'; collector?: Kind } | { name: 'configure'; collector: Kind }

export interface SetupSteps<Kind> extends Loader<SetupStep<Kind>> {
  /** Of the collectors that the company has for this purpose. */
  $names: ReadableAtom<string[]>
  /** Goes on to Configure with the collector that the form saved. */
  configure(collector: Kind): void
  /** Goes back to Create, which now changes the same collector. */
  back(): void
  /** Leaves this collector as it is and starts on another. */
  addAnother(): void
  /** The page has moved to another screen. */
  dispose(): void
}

interface SetupOptions<Kind> {
  /** Tells this set-up's place from the others'. */
  flow: string
  /** Newest first. */
  list(call: Call): Promise<Kind[]>
  resumes(collector: Kind): boolean
}

export const GATEWAY_FLOW = 'gateway'

export const applianceFlow = (category: string): string => `appliance ${category}`

/** Has a set-up open at this collector when it is next shown, or else at a new one. */
export function openSetupAt(session: Session, flow: string, id?: string): void {
  const next: Place = { name: id ? 'configure' : 'create', id }
  session.shared(createWizardNotes).write(`place ${flow}`, next)
}

/**
 * Create, then Configure. The tab remembers the step. Where it knows none, as in another browser,
 * the server's list says where to resume.
 */
export function createSetupSteps<Kind extends Collector>(
  session: Session,
  { flow, list, resumes }: SetupOptions<Kind>,
): SetupSteps<Kind> {
  const notes = session.shared(createWizardNotes)
  const $step = atom<SetupStep<Kind>>({ name: 'create' })
  const $names = atom<string[]>([])
  let at = notes.read(`place ${flow}`, place)
  let moves = 0
  let isLeft = false

  const loader = createLoader(session, {
    topics: ['collectors'],
    async load({ call, signal }) {
      const movesBefore = moves
      const newest = await list(call)
      // A list asked for before a move may not have that move's collector yet.
      if (!signal.aborted && moves === movesBefore) follow(newest)
    },
  })

  function show(step: SetupStep<Kind>): void {
    at = { name: step.name, id: step.collector?.id }
    // A list may still arrive once the screen has gone.
    if (!isLeft) noteStepBack(session, false)
    $step.set(step)
  }

  function follow(newest: Kind[]): void {
    const collector = newest.find((one) => (at ? one.id === at.id : resumes(one)))
    $names.set(newest.map(({ name }) => name))
    show(collector ? { name: at?.name ?? 'configure', collector } : { name: 'create' })
  }

  function move(step: SetupStep<Kind>): void {
    moves++
    if (step.collector) $names.set([...$names.get(), step.collector.name])
    show(step)
    notes.write(`place ${flow}`, at)
    loader.reload()
  }

  return {
    ...loader,
    $names,
    $state: computed([loader.$state, $step], (state, step) =>
      state.status === 'success' ? { ...state, data: step } : state,
    ),
    configure: (collector) => move({ name: 'configure', collector }),
    back: () => move({ name: 'create', collector: $step.get().collector }),
    addAnother: () => move({ name: 'create' }),
    dispose() {
      isLeft = true
      noteStepBack(session, true)
    },
  }
}
