import type { FormEvent, ReactElement } from 'react'
import type { Collectors } from '../../../core/collectors/collectors.ts'
import { createErasure } from '../../../core/collectors/erasure.ts'
import type { RetiredCollector } from '../../../contract/api/erasure.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Dialog } from '../../ui/controls/dialog.tsx'
import { Field } from '../../ui/controls/field.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { useSettingsForm } from '../../ui/settings/use-settings-form.ts'
import { ErasureSummary } from '../erasure/erasure-summary.tsx'

interface EraseDialogProps {
  collectors: Collectors
  collector: RetiredCollector
  onClose(): void
}

/** Nothing can be confirmed until the figures are there. */
export function EraseDialog({ collectors, collector, onClose }: EraseDialogProps): ReactElement {
  const t = useTranslate()
  const erasure = useModel(
    (session) => createErasure(session, collector, collectors.retired.reload),
    [collectors, collector.id],
  )
  const form = useSettingsForm(erasure.form, { name: '' }, `erasure of ${collector.id}`)

  async function submit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault()
    if (await form.submit(event.currentTarget)) onClose()
  }

  function cancel(): void {
    form.discard?.()
    onClose()
  }

  return (
    <Dialog
      title={t('Erase the data of {name}?', { name: collector.name })}
      onClose={cancel}
      onBack={onClose}
    >
      <Loaded loader={erasure.preview}>
        {(preview) => (
          <form part="form" method="post" noValidate onSubmit={(event) => void submit(event)}>
            <Stack>
              <ErasureSummary preview={preview} />
              <Text muted>{t('This cannot be undone. No comment is deleted.')}</Text>
              <Field
                label={t('Type the collector’s name to confirm')}
                required
                autoComplete="off"
                {...form.field('name')}
              />
              {form.failure && <Alert tone="danger">{form.failure}</Alert>}
              <Row justify="flex-end" css={{ marginTop: 8 }}>
                <Button onClick={cancel}>{t('Cancel')}</Button>
                <Button type="submit" variant="danger" busy={form.sending}>
                  {t('Erase data')}
                </Button>
              </Row>
            </Stack>
          </form>
        )}
      </Loaded>
    </Dialog>
  )
}
