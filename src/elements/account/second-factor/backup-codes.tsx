import type { ReactElement } from 'react'
import { useTranslate } from '../../runtime/hooks.ts'
import { Button } from '../../ui/controls/button.tsx'
import { CodeBlock } from '../../ui/controls/code-block.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { DownloadIcon } from '../../ui/icons/actions.tsx'

interface BackupCodesProps {
  email: string
  codes: string[]
  busy?: boolean
  onDone: () => void
}

export function BackupCodes({ email, codes, busy, onDone }: BackupCodesProps): ReactElement {
  const t = useTranslate()
  const lines = codes.join('\n')

  function download(): void {
    const title = t('Backup codes for {email}. Each works once.', { email })
    // Never attached, so the host's router does not see the click.
    const link = document.createElement('a')
    link.href = `data:text/plain;charset=utf-8,${encodeURIComponent(`${title}\n\n${lines}\n`)}`
    link.download = 'backup-codes.txt'
    link.click()
  }

  return (
    <Stack css={{ maxWidth: 400, pre: { columns: '20ch 2', lineHeight: 1.8 } }}>
      <CodeBlock label={t('Backup codes')} code={lines} />
      <Row>
        <Button icon={<DownloadIcon />} onClick={download}>
          {t('Download')}
        </Button>
        <Button variant="primary" busy={busy} onClick={onDone}>
          {t('I have saved them')}
        </Button>
      </Row>
    </Stack>
  )
}
