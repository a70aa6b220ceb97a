import { enums, optional, string, type, type Infer } from 'superstruct'
import { ASSISTANT_TOPICS } from '../rules/assistant-questions.ts'
import { endpoint } from './endpoint.ts'
import { instant, list, text } from './shapes.ts'

export const MAX_QUESTION_LENGTH = 2000
export const MAX_ANSWER_LENGTH = 8000
export const MAX_EARLIER_TURNS = 3

/** One incident, or else a period. */
const subjectFields = {
  incident_id: optional(text(36)),
  from: optional(instant()),
  to: optional(instant()),
  labels: optional(list(text(64), 100)),
}

export const assistantSubject = type(subjectFields)
export const answerSource = enums(['model', 'rules'])

const question = type({
  ...subjectFields,
  question: text(MAX_QUESTION_LENGTH),
  /** Which of the offered questions it is. Without it and without a model, its words decide. */
  topic: optional(enums(ASSISTANT_TOPICS)),
  /** What a follow-up question refers to, oldest first. */
  earlier: optional(
    list(
      type({ question: text(MAX_QUESTION_LENGTH), answer: text(MAX_ANSWER_LENGTH) }),
      MAX_EARLIER_TURNS,
    ),
  ),
})

/** First `source`, then `text` piece by piece, then `end`. An answer with no `end` was cut. */
export const answerEvent = type({
  source: optional(answerSource),
  text: optional(string()),
  end: optional(enums(['complete', 'cut'])),
  /** Why it was cut, in the caller's language. */
  error: optional(string()),
})

export type AssistantSubject = Infer<typeof assistantSubject>
export type AssistantQuestion = Infer<typeof question>
export type AnswerEvent = Infer<typeof answerEvent>

export const askAssistant = endpoint({
  method: 'POST',
  path: '/companies/:companyId/assistant',
  body: question,
  events: answerEvent,
})
