import { atom, computed, type ReadableAtom } from 'nanostores'
import { toApiError, type ApiError } from '../../runtime/client/error.ts'
import { createSelection, isoRange, requireRange } from '../dashboard/filter.ts'
import { hideAiAlert, isAiAlertShown } from '../../runtime/session/assistant.ts'
import type { Session } from '../../runtime/session/types.ts'
import {
  MAX_EARLIER_TURNS,
  type AssistantQuestion,
  type AssistantSubject,
} from '../../../contract/api/assistant.ts'
import type { AssistantTopic } from '../../../contract/rules/assistant-questions.ts'
import { streamAnswer } from './answer.ts'
import { readHistory, writeHistory, type Entry } from './history.ts'

export interface Assistant {
  $isAlertShown: ReadableAtom<boolean>
  /** Newest first. */
  $history: ReadableAtom<Entry[]>
  /** The answer that is arriving. */
  $current: ReadableAtom<Entry | undefined>
  /** Why the last question got no answer at all. */
  $error: ReadableAtom<ApiError | string | undefined>
  hideAlert(): void
  /** Resolves with whether an answer, or a part of one, joined the history. Never rejects. */
  ask(question: string, language?: string, topic?: AssistantTopic): Promise<boolean>
  stop(): void
  clear(): void
  dispose(): void
}

/** Answers about another period or other labels would mislead the model. */
function earlierTurns(history: Entry[], subject: AssistantSubject): AssistantQuestion['earlier'] {
  return history
    .filter(({ source, end }) => source === 'model' && end === 'complete')
    .filter((entry) => JSON.stringify(entry.subject) === JSON.stringify(subject))
    .slice(0, MAX_EARLIER_TURNS)
    .map(({ question, answer }) => ({ question, answer }))
    .reverse()
}

/** Asks about one incident, or else about the session's shared period. */
export function createAssistant(session: Session, incidentId?: string): Assistant {
  const key = incidentId ? `incident:${incidentId}` : 'period'
  const $selection = createSelection(session)
  const $current = atom<Entry | undefined>()
  const $error = atom<ApiError | string | undefined>()
  const $asker = computed([session.$user, session.$company], (user, company) =>
    [user?.uid, user?.isMsp, company?.uuid].join(),
  )
  let request: AbortController | undefined

  function currentSubject(): AssistantSubject {
    if (incidentId) return { incident_id: incidentId }
    const selection = $selection.get()
    return { ...isoRange(requireRange(selection)), labels: selection.labels }
  }

  async function receive(
    { question, topic }: Pick<AssistantQuestion, 'question' | 'topic'>,
    language: string,
    signal: AbortSignal,
  ): Promise<Entry> {
    const subject = currentSubject()
    const body = {
      ...subject,
      question,
      topic,
      earlier: earlierTurns(readHistory(session, key), subject),
    }
    let entry: Entry = { at: session.environment.clock.now(), subject, question, answer: '' }
    $current.set(entry)
    const events = streamAnswer(session, body, language, signal)
    for await (const { source, text = '', end, error } of events) {
      entry = { ...entry, source: source ?? entry.source, answer: entry.answer + text }
      if (end) return { ...entry, end, error }
      $current.set(entry)
    }
    return { ...entry, end: signal.aborted ? 'stopped' : 'cut' }
  }

  async function ask(
    question: string,
    language: string = session.$language.get(),
    topic?: AssistantTopic,
  ): Promise<boolean> {
    if (request || !question.trim()) return false
    const { signal } = (request = new AbortController())
    const asker = $asker.get()
    const stopWatching = $asker.listen(stop)
    $error.set(undefined)
    try {
      const entry = await receive({ question: question.trim(), topic }, language, signal)
      // One company's answer must never be filed under the next one, or the next person.
      if ($asker.get() !== asker) return false
      if (entry.answer.trim()) {
        writeHistory(session, key, [entry, ...readHistory(session, key)])
        return true
      }
      if (!signal.aborted) $error.set(entry.error ?? toApiError(undefined))
    } catch (error) {
      if (!signal.aborted) $error.set(toApiError(error))
    } finally {
      stopWatching()
      request = undefined
      $current.set(undefined)
    }
    return false
  }

  function stop(): void {
    request?.abort()
  }

  return {
    $isAlertShown: computed(session.$user, () => isAiAlertShown(session)),
    $history: computed([session.$user, session.$company], () => readHistory(session, key)),
    $current,
    $error,
    hideAlert: () => hideAiAlert(session),
    ask,
    stop,
    clear: () => writeHistory(session, key, []),
    dispose: stop,
  }
}
