import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import type { InvitationLinks } from '../../../core/settings/invitation-link.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Button } from '../controls/button.tsx'
import { Dialog } from '../controls/dialog.tsx'
import { Row, Stack } from '../controls/layout.tsx'
import { Text } from '../controls/text.tsx'
import { ShownOnce } from './shown-once.tsx'

/** Opens when an invitation could not be mailed. */
export function InvitationLinkDialog({ links }: { links: InvitationLinks }): ReactElement | null {
  const t = useTranslate()
  const link = useStore(links.$link)
  if (!link) return null
  const close = (): void => links.$link.set(undefined)
  return (
    <Dialog title={t('Pass this link on')} onClose={close}>
      <Stack>
        <Text css={{ overflowWrap: 'anywhere' }}>
          {t(
            'This server sends no email, so give this link to {email} yourself. It works once, for seven days, for whoever has it.',
            { email: link.email },
          )}
        </Text>
        <ShownOnce label={t('Invitation link')} secret={link.url} />
        <Row justify="flex-end">
          <Button variant="primary" onClick={close}>
            {t('Done')}
          </Button>
        </Row>
      </Stack>
    </Dialog>
  )
}
