import type { ReactElement } from 'react'
import type { Spambox } from '../../core/spambox/spambox.ts'
import { useTranslate } from '../kit/base/hooks.ts'
import { CodeBlock } from '../kit/controls/code-block.tsx'
import { Row } from '../kit/controls/layout.tsx'
import { Loaded } from '../kit/controls/loaded.tsx'
import { Panel } from '../kit/controls/panel.tsx'
import { Text } from '../kit/controls/text.tsx'
import { ActionButton } from '../kit/settings/action-button.tsx'

export function AddressPanel({ spambox }: { spambox: Spambox }): ReactElement {
  const t = useTranslate()
  return (
    <Panel title={t('Forward mail')}>
      <Loaded loader={spambox.address}>
        {(address) =>
          address ? (
            <>
              <CodeBlock label={t('Forwarding address')} code={address} />
              <Text small muted>
                {t('Forward as an attachment where you can, so that the relays are checked too.')}
              </Text>
              <Row>
                <ActionButton
                  danger
                  title={t('Replace the forwarding address?')}
                  confirmLabel={t('Replace address')}
                  perform={spambox.rotateAddress}
                >
                  {t('The old address stops working at once.')}
                </ActionButton>
              </Row>
            </>
          ) : (
            <Text muted>
              {t('This server takes no forwarded mail. Its operator can turn that on.')}
            </Text>
          )
        }
      </Loaded>
    </Panel>
  )
}
