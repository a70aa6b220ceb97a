import type {
  AssistantTopic,
  OfferedQuestion,
} from '../../../../src/contract/rules/assistant-questions.ts'

/** In English and Spanish, without accents. The first that fits decides. */
const WORDS: [AssistantTopic, RegExp][] = [
  [
    'next',
    /\b(next|first\?|look at first|should (i|we)|what to do|priorit|worst|most (severe|serious)|que (debo|deberia|hago|hacer)|por donde|mas grave)/,
  ],
  [
    'gaps',
    /\b(not (checked|covered)|unchecked|gaps?|blind|coverage|silent|no se (comprobo|cubre)|sin comprobar|cobertura|carencias?)\b/,
  ],
  [
    'machines',
    /\b(machines?|endpoints?|computers?|hosts?|devices?|who|maquinas?|equipos?|dispositivos?|quien(es)?)\b.*\b(affect|infect|compromis|involv|contact|afect|compromet|implic)|\b(affect|infect|compromis)\w+ (machine|endpoint|computer|host|device)/,
  ],
  [
    'reasons',
    /\b(why|evidence|reasons?|false positive|por que|pruebas?|evidencias?|falso positivo)\b/,
  ],
  ['times', /\b(when|how long|(first|last) seen|cuando|cuanto tiempo)\b/],
  [
    'volume',
    /\b(how (much|many) (traffic|data|events|queries|contacts)|cuant[oa]s? (trafico|datos|eventos|consultas|contactos))\b/,
  ],
  [
    'summary',
    /\b(summar|overview|what happened|how many incidents|resum|que (paso|ha pasado|ocurrio)|cuantos incidentes)/,
  ],
]

/** The offered question that was chosen or that a typed one comes closest to, if any. */
export function findQuestion(
  offered: OfferedQuestion[],
  { question, topic }: { question: string; topic?: AssistantTopic },
): OfferedQuestion | undefined {
  const text = question.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase()
  const meant = topic ?? WORDS.find(([, words]) => words.test(text))?.[0]
  return offered.find(([known]) => known === meant)
}
