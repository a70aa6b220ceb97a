import { msg, type Message } from '../i18n/message.ts'

/** What can be answered from the data without a model. */
export const ASSISTANT_TOPICS = [
  'summary',
  'next',
  'machines',
  'reasons',
  'times',
  'gaps',
  'volume',
] as const

export type AssistantTopic = (typeof ASSISTANT_TOPICS)[number]

export type OfferedQuestion = [topic: AssistantTopic, question: Message]

const MACHINES: OfferedQuestion = ['machines', msg('Which machines are affected?')]

export const INCIDENT_QUESTIONS: OfferedQuestion[] = [
  ['summary', msg('Summarise this incident')],
  ['next', msg('What should I do next?')],
  MACHINES,
  ['reasons', msg('Why was this reported?')],
  ['times', msg('When did it happen?')],
]

export const PERIOD_QUESTIONS: OfferedQuestion[] = [
  ['summary', msg('Summarise this period')],
  ['next', msg('What should I look at first?')],
  MACHINES,
  ['gaps', msg('What was not checked?')],
  ['volume', msg('How much traffic was analysed?')],
]
