import { useEffect, useMemo, useState, type ComponentType, type ReactNode } from 'react'
import { DEFAULT_LANGUAGE, matchLanguage } from '../../../core/i18n/languages.ts'
import { useBinding, type Binding } from './binding.ts'
import { ElementContext } from './context.ts'
import type { AnyDefinition } from './definition.ts'
import { ErrorBoundary } from './error-boundary.tsx'
import { emit, reportFault } from './events.ts'
import { ShadowScope } from './shadow-scope.tsx'
import type { PageDefaults } from './shell.ts'
import { SignedInDuties } from './signed-in-duties.tsx'
import { Translations } from './translations.tsx'

/** How long settings may take to arrive before their absence counts as a mistake. */
const SETTINGS_PATIENCE = 10_000

export interface FrameProps {
  host: HTMLElement
  definition: AnyDefinition
  defaults: PageDefaults
  View: ComponentType<object>
  values: Record<string, unknown>
}

function Ready({ host }: { host: HTMLElement }): null {
  useEffect(() => void emit(host, 'sonde-ready'), [host])
  return null
}

function AwaitingSession({ host }: { host: HTMLElement }): null {
  useEffect(() => {
    const message = `<${host.localName}> is waiting for a <sonde-session> with an api-base.`
    const timer = setTimeout(() => reportFault(host, 'no_session', message), SETTINGS_PATIENCE)
    return () => clearTimeout(timer)
  }, [host])
  return null
}

/** Changes whenever `value` does, as a key that mounts a tree afresh. */
function useGeneration(value: unknown): number {
  const [seen, setSeen] = useState({ value, generation: 0 })
  if (seen.value !== value) setSeen({ value, generation: seen.generation + 1 })
  return seen.generation
}

function BoundFrame({ binding, ...frame }: FrameProps & { binding: Binding }): ReactNode {
  const { host, definition, defaults, View, values } = frame
  const { session, apiBase, theme } = binding
  const language = matchLanguage(binding.language) ?? DEFAULT_LANGUAGE
  const generation = useGeneration(definition.needsSession && session)
  const context = useMemo(
    () => ({ host, session, theme, language, defaults }),
    [host, session, theme, language, defaults],
  )

  if (definition.needsSession && !(session && apiBase)) return <AwaitingSession host={host} />
  return (
    <ElementContext.Provider value={context}>
      <Translations session={session} apiBase={apiBase} language={language}>
        <div className="sonde-root" data-theme={theme} lang={language}>
          <ErrorBoundary key={generation} host={host}>
            <View {...values} />
            <Ready host={host} />
          </ErrorBoundary>
          {session && <SignedInDuties session={session} />}
        </div>
      </Translations>
    </ElementContext.Provider>
  )
}

/** Gives a view its session, strings, theme and style sheet. */
export function Frame(props: FrameProps): ReactNode {
  const { host, definition, defaults } = props
  const binding = useBinding(host, definition.needsSession, defaults.apiBase)
  return (
    <ShadowScope root={host.shadowRoot as ShadowRoot}>
      {binding && <BoundFrame {...props} binding={binding} />}
    </ShadowScope>
  )
}
