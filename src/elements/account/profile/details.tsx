import type { ReactElement } from 'react'
import type { Profile } from '../../../core/settings/profile.ts'
import type { Member } from '../../../contract/api/members.ts'
import { useEmit, useTranslate } from '../../runtime/hooks.ts'
import { Field } from '../../ui/controls/field.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { LanguageSelect, RoleSelect, TimeZoneSelect } from '../../ui/settings/choices.tsx'
import { FieldGrid, FormSection } from '../../ui/settings/form-section.tsx'
import { useSettingsForm } from '../../ui/settings/use-settings-form.ts'
import { token } from '../../ui/theme/tokens.ts'
import type { ProfileEvents } from './definition.ts'

interface SectionProps {
  profile: Profile
  member: Member
}

export function Details({
  profile,
  member,
  isOwn,
}: SectionProps & { isOwn: boolean }): ReactElement {
  const t = useTranslate()
  const emit = useEmit<ProfileEvents>()
  const { name, language, time_zone } = member
  const form = useSettingsForm(
    profile.details,
    { name, language, time_zone },
    `profile ${member.id}`,
  )

  async function submit(element: HTMLFormElement): Promise<boolean> {
    const chosen = form.values.language
    const saved = await form.submit(element)
    if (saved && isOwn && chosen !== language) emit('sonde-language-change', { language: chosen })
    return saved
  }

  return (
    <FormSection title={t('Details')} form={{ ...form, submit }}>
      <FieldGrid>
        <Field
          label={t('Name')}
          required
          autoComplete={isOwn ? 'name' : 'off'}
          {...form.field('name')}
        />
        <Field
          label={t('Email')}
          readOnly
          value={member.email}
          style={{ background: token.surfaceMuted }}
        />
        <LanguageSelect hint={t('Mail is written in this language')} {...form.field('language')} />
        <TimeZoneSelect {...form.field('time_zone')} />
      </FieldGrid>
    </FormSection>
  )
}

export function Role({ profile, member }: SectionProps): ReactElement {
  const t = useTranslate()
  const form = useSettingsForm(profile.role, { role: member.role }, `role of ${member.id}`)
  if (member.role === 'customer_manager') {
    const reason = t(
      'This person is a customer manager. Only the server’s operator can change that.',
    )
    return <Panel title={t('Access')} description={reason} />
  }
  return (
    <FormSection
      title={t('Access')}
      description={t('Admins also manage users, keys and the company’s settings.')}
      form={form}
      saveLabel={t('Change role')}
    >
      <FieldGrid>
        <RoleSelect {...form.field('role')} />
      </FieldGrid>
    </FormSection>
  )
}
