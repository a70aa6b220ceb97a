import { useState, type ReactElement } from 'react'
import { createCollectorKey } from '../../core/settings/company.ts'
import { useModel, useTranslate } from '../kit/base/hooks.ts'
import { Button } from '../kit/controls/button.tsx'
import { CodeBlock } from '../kit/controls/code-block.tsx'
import { Row } from '../kit/controls/layout.tsx'
import { Loaded } from '../kit/controls/loaded.tsx'
import { Panel } from '../kit/controls/panel.tsx'
import { EyeIcon, EyeOffIcon } from '../kit/icons/status.tsx'
import { ActionButton } from '../kit/settings/action-button.tsx'

export function CollectorKeySection(): ReactElement {
  const t = useTranslate()
  const collectorKey = useModel(createCollectorKey)
  const [isShown, setShown] = useState(false)
  return (
    <Panel
      title={t('Collector API key')}
      description={t('Your own collectors send events with this key. It cannot read anything.')}
    >
      <Loaded loader={collectorKey}>
        {(key) => (
          <>
            <Row>
              {key && (
                <Button
                  icon={isShown ? <EyeOffIcon /> : <EyeIcon />}
                  onClick={() => setShown(!isShown)}
                >
                  {isShown ? t('Hide key') : t('Show key')}
                </Button>
              )}
              <ActionButton
                danger={key !== null}
                button={{ size: 'medium' }}
                title={t('Make a new collector API key?')}
                confirmLabel={key ? t('Rotate key') : t('Create key')}
                perform={() => collectorKey.rotate().then(() => setShown(true))}
              >
                {t(
                  'Any earlier key stops working at once. Collectors need the new one to keep sending.',
                )}
              </ActionButton>
            </Row>
            {key && isShown && <CodeBlock label={t('Collector API key')} code={key} />}
          </>
        )}
      </Loaded>
    </Panel>
  )
}
