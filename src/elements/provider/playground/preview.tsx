import { useEffect, useLayoutEffect, useRef, useState, type ReactElement } from 'react'
import { serverAddress, type ElementEntry } from '../../../core/provider/playground/catalogue.ts'
import { entryOf, previewSessionOf } from '../../../core/provider/playground/design.ts'
import type { EventLog } from '../../../core/provider/playground/event-log.ts'
import { lookVariables } from '../../../core/provider/playground/look.ts'
import type { CommonEvents } from '../../runtime/events.ts'
import { useHost, useSession, useTheme, useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Row } from '../../ui/controls/layout.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { RefreshIcon } from '../../ui/icons/actions.tsx'
import { Choice } from './choice.tsx'
import type { Editing } from './editing.ts'
import { mountPreviewElement, type PreviewElement } from './preview-element.ts'
import * as styles from './styles.ts'

const COMMON_EVENTS: (keyof CommonEvents)[] = [
  'sonde-ready',
  'sonde-error',
  'sonde-navigate',
  'sonde-incident-open',
  'sonde-incident-change',
  'sonde-incident-select',
  'sonde-signed-in',
  'sonde-signed-out',
]

interface PreviewProps extends Editing {
  elements: ElementEntry[]
  log: EventLog
}

function Stage({ design, elements, log }: PreviewProps): ReactElement {
  const session = useSession()
  const host = useHost()
  const pageTheme = useTheme()
  const stage = useRef<HTMLDivElement>(null)
  const previewed = useRef<PreviewElement | undefined>(undefined)
  const { tag, lang } = design
  const theme = design.theme || pageTheme
  const isApart = previewSessionOf(tag) !== 'shared'

  useLayoutEffect(() => {
    if (!stage.current) return
    const scope = `playground-${session.$user.get()?.uid}`
    previewed.current = mountPreviewElement(stage.current, {
      tag,
      ownSession: isApart ? { apiBase: serverAddress(session), scope } : undefined,
      withLogin: previewSessionOf(tag) === 'own-with-login',
      // An element may hold others, whose events pass through it.
      events: [...COMMON_EVENTS, ...elements.flatMap(({ events }) => events)],
      onEvent: log.add,
    })
    return previewed.current.remove
  }, [session, tag, isApart, elements, log])

  useEffect(() => {
    const named = isApart ? '' : (host.getAttribute('session') ?? '')
    previewed.current?.setAttributes({ ...design.attributes[tag], lang, theme, session: named })
  })

  return (
    <div css={styles.stage} style={{ colorScheme: theme === 'auto' ? 'light dark' : theme }}>
      <div
        ref={stage}
        data-width={design.width}
        css={styles.screen}
        style={lookVariables(design)}
      />
    </div>
  )
}

export function Preview(props: PreviewProps): ReactElement {
  const { design, change } = props
  const t = useTranslate()
  const [restarts, setRestarts] = useState(0)
  const live = t('This is your company’s real data. Changes that you make here are real too.')
  const notes = {
    shared: entryOf(design) === 'none' ? t('It draws only what you give it.') : live,
    own: t(
      'It has a session of its own, so you stay signed in here. Accounts that it makes are real.',
    ),
    'own-with-login': t(
      'It has a session of its own. Sign in below with a test account, since changes are real.',
    ),
  }
  const needsLogin = previewSessionOf(design.tag) === 'own-with-login'
  const tags = needsLogin ? [design.tag, 'sonde-login'] : [design.tag]
  const missing = tags.find((tag) => !customElements.get(tag))
  return (
    <section part="card" aria-label={t('Preview')} css={styles.preview}>
      <Row justify="space-between" gap={12} css={styles.toolbar}>
        <div css={{ flex: '1 1 240px' }}>
          <h2 part="heading">{t('Preview')}</h2>
          <Text muted small>
            {notes[previewSessionOf(design.tag)]}
          </Text>
        </div>
        <Row>
          <Choice
            label={t('Preview width')}
            hideLabel
            names={{ phone: t('Phone'), full: t('Full width') }}
            value={design.width}
            onChange={(width) => change({ width })}
          />
          <Button
            variant="ghost"
            size="small"
            icon={<RefreshIcon />}
            onClick={() => setRestarts(restarts + 1)}
          >
            {t('Restart')}
          </Button>
        </Row>
      </Row>
      {missing ? (
        <Alert>
          {t('This page has not imported {tag}, so it cannot show it.', { tag: missing })}
        </Alert>
      ) : (
        <Stage key={restarts} {...props} />
      )}
    </section>
  )
}
