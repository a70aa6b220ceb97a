import { useStore } from '@nanostores/react'
import type { ReadableAtom } from 'nanostores'
import { useLayoutEffect, useRef, type ReactElement, type SyntheticEvent } from 'react'
import type { Gateway } from '../../../../contract/api/gateways.ts'
import { createGatewayForm } from '../../../../core/collectors/wizard/gateway-form.ts'
import { isVisiting } from '../../../../core/runtime/forms/permissions.ts'
import { useModel, useSession, useTranslate } from '../../../runtime/hooks.ts'
import { Alert } from '../../../ui/controls/alert.tsx'
import { Checkbox } from '../../../ui/controls/checkbox.tsx'
import { Field } from '../../../ui/controls/field.tsx'
import { Stack } from '../../../ui/controls/layout.tsx'
import { TextArea } from '../../../ui/controls/text-area.tsx'
import type { FieldBinding } from '../../../ui/settings/use-settings-form.ts'
import { SiteFields } from '../../sites/site-fields.tsx'
import { CreateActions } from './create-actions.tsx'
import type { ScreenProps } from '../screen.ts'

interface GatewayCreateProps extends ScreenProps {
  existing?: Gateway
  /** Of the company's gateways. */
  $names: ReadableAtom<string[]>
  onSaved(gateway: Gateway): void
}

export function GatewayCreate(props: GatewayCreateProps): ReactElement {
  const { existing, $names, onSaved, back } = props
  const t = useTranslate()
  const session = useSession()
  const form = useModel(() => createGatewayForm(session, $names, existing), [existing?.id])
  const values = useStore(form.$values)
  const errors = useStore(form.$errors)
  const saving = useStore(form.$saving)
  const addresses = useRef<HTMLTextAreaElement>(null)

  // Someone already in the field is about to type, which must replace a late suggestion.
  useLayoutEffect(() => {
    if (values.isSuggested && addresses.current?.matches(':focus')) addresses.current.select()
  }, [values.isSuggested])

  async function submit(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault()
    const fields = event.currentTarget
    const gateway = await form.submit()
    if (gateway) return onSaved(gateway)
    const invalid = Object.entries(form.$errors.get()).find(([, error]) => error)?.[0]
    fields.querySelector<HTMLElement>(`[name="${invalid}"]`)?.focus()
  }

  function field(name: Parameters<typeof form.set>[0]): FieldBinding {
    const error = errors[name]
    return {
      name,
      value: values[name],
      error: error && t(error),
      onChange: ({ target }) => form.set(name, target.value),
    }
  }

  return (
    <form
      noValidate
      aria-label={existing ? t('Edit your gateway') : t('Create a gateway')}
      onSubmit={(event) => void submit(event)}
    >
      <Stack gap={20}>
        {errors.base && <Alert tone="danger">{t(errors.base)}</Alert>}
        <Field
          label={t('Name')}
          hint={t('The office or network that will use this gateway.')}
          autoComplete="off"
          {...field('name')}
        />
        <Checkbox
          label={t('Only for laptops, phones or an office with no fixed IP')}
          checked={values.roaming !== ''}
          onChange={({ target }) => form.set('roaming', target.checked ? 'yes' : '')}
        />
        {!values.roaming && (
          <TextArea
            label={t('Addresses')}
            hint={
              isVisiting(session)
                ? t('The customer’s public addresses: one IP address or CIDR range a line.')
                : t(
                    'Where your DNS queries come from: one IP address or CIDR range a line. We suggest the address of this browser.',
                  )
            }
            autoCapitalize="off"
            spellCheck={false}
            inputRef={addresses}
            {...field('addresses')}
          />
        )}
        <SiteFields field={field} isMove={Boolean(existing)} />
        <CreateActions back={back} saving={saving}>
          {existing ? t('Save and continue') : t('Create gateway')}
        </CreateActions>
      </Stack>
    </form>
  )
}
