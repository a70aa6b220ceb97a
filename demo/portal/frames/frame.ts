import type { Session } from '../../../src/core/session/types.ts'
import type { Provider } from '../../../src/core/wire/provider.ts'

export interface FrameContext {
  session: Session
  /** Undefined until the server has said who runs it. */
  provider: Provider | undefined
  path: string
}

/** What surrounds the page's element. */
export interface FrameParts {
  header?: HTMLElement
  footer?: HTMLElement
}

export type Frame = (context: FrameContext) => FrameParts
