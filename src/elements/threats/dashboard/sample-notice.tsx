import { css } from '@emotion/react'
import { useStore } from '@nanostores/react'
import { useState, type ReactElement } from 'react'
import { mayWrite } from '../../../core/runtime/forms/permissions.ts'
import type { DataPresence } from '../../../core/threats/dashboard/data-presence.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { ConfirmDialog } from '../../ui/controls/confirm-dialog.tsx'
import { textSize, tint, token } from '../../ui/theme/tokens.ts'

const notice = css`
  display: grid;
  flex: none;
  justify-items: start;
  padding: 3px 10px 1px;
  border: 1px solid ${tint(token.info, 28)};
  border-radius: ${token.radius};
  background: ${tint(token.info, 7)};
  font-size: ${textSize(12)};
  button {
    min-height: 24px;
    padding: 0;
    border: 0;
    background: none;
    color: ${token.info};
    font: inherit;
    text-decoration: underline;
    text-underline-offset: 2px;
    cursor: pointer;
  }
  [aria-disabled='true'] {
    cursor: progress;
  }
`

/** Small enough for the header's spare room, so that its late arrival moves nothing. */
export function SampleNotice({ presence }: { presence: DataPresence }): ReactElement {
  const t = useTranslate()
  const { busy } = useStore(presence.$change)
  const user = useStore(useSession().$user)
  const [isAsking, setAsking] = useState(false)

  function remove(): void {
    setAsking(false)
    void presence.removeSample()
  }

  return (
    <>
      <div part="sample-notice" role="status" css={notice}>
        <strong
          title={t(
            'These figures include sample data from a made-up office. Removing it leaves your own data as it is.',
          )}
        >
          {t('Includes sample data')}
        </strong>
        {mayWrite(user) && (
          <button
            type="button"
            data-print="hide"
            aria-disabled={busy}
            onClick={() => setAsking(!busy)}
          >
            {t('Remove sample data')}
          </button>
        )}
      </div>
      {isAsking && (
        <ConfirmDialog
          danger
          title={t('Remove the sample data?')}
          confirmLabel={t('Remove')}
          onConfirm={remove}
          onCancel={() => setAsking(false)}
        >
          {t('Its traffic, machines and incidents are removed. Your own data stays as it is.')}
        </ConfirmDialog>
      )}
    </>
  )
}
