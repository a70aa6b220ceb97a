import { definitions } from './definitions.ts'
import { register } from './kit/base/register.ts'

export type { CommonEvents } from './kit/base/events.ts'
export type { SessionElement } from './session/element.ts'

register(definitions)
