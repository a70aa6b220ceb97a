import type { ReactElement } from 'react'
import type { Feed } from '../../../contract/api/feeds.ts'
import {
  createFeedForm,
  createFeedKeyForm,
  feedValues,
  type Feeds,
} from '../../../core/intel/feeds.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { Field } from '../../ui/controls/field.tsx'
import { Link } from '../../ui/controls/link.tsx'
import { Select } from '../../ui/controls/select.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { FormDialog } from '../../ui/settings/form-dialog.tsx'
import { useSettingsForm } from '../../ui/settings/use-settings-form.ts'
import { ThreatTypeSelect, UrlField, VERBATIM } from './fields.tsx'
import { IntervalField } from './interval-field.tsx'

interface FeedDialogProps {
  feeds: Feeds
  feed?: Feed
  onClose(): void
}

export function FeedKeyDialog({ feeds, feed, onClose }: Required<FeedDialogProps>): ReactElement {
  const t = useTranslate()
  const form = useSettingsForm(
    useModel((session) => createFeedKeyForm(session, feeds, feed.id)),
    { key: '' },
    undefined,
    ['key'],
  )
  const keyUrl = feed.catalogue?.key_url
  return (
    <FormDialog
      title={t('Key for {name}', { name: feed.name })}
      saveLabel={feed.enabled ? undefined : t('Turn on')}
      {...{ form, onClose }}
    >
      <Text>
        {feed.catalogue?.terms} {keyUrl && <Link href={keyUrl}>{t('Get a key')}</Link>}
      </Text>
      <Field
        label={t('Key')}
        hint={t('It is stored encrypted and never shown again.')}
        {...VERBATIM}
        {...form.field('key')}
      />
    </FormDialog>
  )
}

export function FeedDialog({ feeds, feed, onClose }: FeedDialogProps): ReactElement {
  const t = useTranslate()
  const stored = feedValues(feed)
  const form = useSettingsForm(
    useModel((session) => createFeedForm(session, feeds, feed?.id)),
    stored,
    `feed ${feed?.id}`,
    ['url', 'username', 'password', 'token'],
  )
  const { protocol, credentials } = form.values
  const protocols = [
    { value: 'url', label: t('A list at a URL') },
    { value: 'taxii', label: t('A TAXII 2.1 collection') },
    { value: 'misp', label: t('A MISP server or feed') },
  ]
  const signIns = [
    ...(feed ? [{ value: 'keep', label: t('As before, unless the host changes') }] : []),
    { value: 'none', label: t('No credentials') },
    { value: 'password', label: t('User name and password') },
    {
      value: 'token',
      label: protocol === 'misp' ? t('MISP authentication key') : t('Bearer token'),
    },
  ]
  const urlHint =
    protocol === 'taxii'
      ? t('The URL of the collection.')
      : protocol === 'misp'
        ? t('The URL of the server, which needs a key, or of the feed’s folder.')
        : t('Plain text, hosts, Adblock, CSV, STIX 2.1 or MISP.')
  return (
    <FormDialog
      title={feed ? t('Edit {name}', { name: feed.name }) : t('Add a feed')}
      {...{ form, onClose }}
    >
      <Field label={t('Name')} autoComplete="off" {...form.field('name')} />
      {!feed && <Select label={t('Kind')} options={protocols} {...form.field('protocol')} />}
      <UrlField storedHost={feed?.host} hint={urlHint} {...form.field('url')} />
      <ThreatTypeSelect hint={t('For entries that name none.')} {...form.field('threat_type')} />
      <IntervalField {...form.field('refresh_minutes')} />
      <Select label={t('Credentials')} options={signIns} {...form.field('credentials')} />
      {credentials === 'password' && (
        <>
          <Field label={t('User name')} {...VERBATIM} {...form.field('username')} />
          <Field
            label={t('Password')}
            type="password"
            autoComplete="new-password"
            {...form.field('password')}
          />
        </>
      )}
      {credentials === 'token' && (
        <Field label={t('Token')} {...VERBATIM} {...form.field('token')} />
      )}
    </FormDialog>
  )
}
