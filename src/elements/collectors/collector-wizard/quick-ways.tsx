import { useStore } from '@nanostores/react'
import type { ReactElement, Ref } from 'react'
import { createUploads } from '../../../core/collectors/uploads/uploads.ts'
import type { FeedOffer } from '../../../core/collectors/wizard/feed-offer.ts'
import { isStaff, mayWrite } from '../../../core/runtime/forms/permissions.ts'
import { createDataPresence } from '../../../core/threats/dashboard/data-presence.ts'
import { useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { FilePicker } from '../../ui/controls/file-picker.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Link } from '../../ui/controls/link.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { choice, choices } from './choice-styles.ts'
import type { ScreenProps } from './screen.ts'
import { subtitle } from './styles.ts'

interface QuickWaysProps extends Pick<ScreenProps, 'leave'> {
  /** The feeds that are ticked on the same screen, without which a log is checked against nothing. */
  offer?: FeedOffer
  headingRef?: Ref<HTMLHeadingElement>
}

/** The ways to a result that need no collector. */
export function QuickWays({ leave, offer, headingRef }: QuickWaysProps): ReactElement | null {
  const t = useTranslate()
  const session = useSession()
  const user = useStore(session.$user)
  const presence = useModel(createDataPresence)
  const { busy, error } = useStore(presence.$change)
  if (!mayWrite(user)) return null

  function send(files: File[]): void {
    const uploads = session.shared(createUploads)
    for (const file of files) void uploads.send(file, { kind: 'log', confirmColumns: true })
    if (offer) void offer.accept(() => leave('log'))
    else leave('log')
  }

  async function showSample(): Promise<void> {
    await presence.loadSample()
    if (!presence.$change.get().error) leave()
  }

  return (
    <Stack>
      <h2 css={subtitle} ref={headingRef} tabIndex={-1}>
        {t('Or see results in a minute')}
      </h2>
      {error && <Alert tone="danger">{t(error.text)}</Alert>}
      <div css={choices}>
        <FilePicker label={t('Check a log')} multiple disabled={busy} onFiles={send} />
        <div part="card" css={[choice, { alignItems: 'center', justifyContent: 'center' }]}>
          <Stack gap={12} align="center" css={{ textAlign: 'center' }}>
            <Text muted small>
              {t('A week in a made-up office, with threats to explore. You can remove it later.')}
            </Text>
            <Button busy={busy} onClick={() => void showSample()}>
              {t('Look at the sample')}
            </Button>
          </Stack>
        </div>
      </div>
      {isStaff(user, session.$company.get()?.id) && (
        <Text muted>
          {t('Do you look after other companies?')}{' '}
          <Link onClick={() => leave('provider')}>{t('Set up as a service provider')}</Link>
        </Text>
      )}
    </Stack>
  )
}
