import { useStore } from '@nanostores/react'
import { useRef, type ReactElement } from 'react'
import { plural } from '../../core/i18n/message.ts'
import type { Spambox } from '../../core/spambox/spambox.ts'
import { useTranslate } from '../kit/base/hooks.ts'
import { Badge } from '../kit/controls/badge.tsx'
import { EmptyState } from '../kit/controls/empty-state.tsx'
import { Loaded } from '../kit/controls/loaded.tsx'
import { Pagination } from '../kit/controls/pagination.tsx'
import { Panel } from '../kit/controls/panel.tsx'
import { Segmented } from '../kit/controls/segmented.tsx'
import { MailIcon } from '../kit/icons/objects.tsx'
import { MailEntry } from './entry.tsx'

export function MailList({ spambox }: { spambox: Spambox }): ReactElement {
  const t = useTranslate()
  const heading = useRef<HTMLSpanElement>(null)
  const show = useStore(spambox.$show)
  const flagged = useStore(spambox.badge.$state).data ?? 0
  const pagination = useStore(spambox.list.$state).data?.pagination

  async function remove(id: string): Promise<void> {
    await spambox.remove(id)
    // Once the dialog has closed: the button that it returns the focus to goes with the mail.
    requestAnimationFrame(() => heading.current?.focus())
  }

  const title = (
    <span ref={heading} tabIndex={-1}>
      {t('Mail')}{' '}
      {flagged > 0 && (
        <Badge tone="danger">
          {t(plural(flagged, { one: '# mail with threats', other: '# mails with threats' }))}
        </Badge>
      )}
    </span>
  )
  const choice = (
    <Segmented
      label={t('Mail shown')}
      options={[
        { value: 'threats', label: t('With threats') },
        { value: 'all', label: t('All mail') },
      ]}
      value={show}
      onChange={(value) => spambox.$show.set(value)}
    />
  )
  const nothing = (
    <EmptyState
      icon={<MailIcon size={24} />}
      title={show === 'all' ? t('No mail has been checked yet') : t('No mail has matched a threat')}
    >
      {t('Each mail’s links, senders and relays are checked against your indicators.')}
    </EmptyState>
  )
  return (
    <Panel title={title} actions={choice}>
      <Loaded loader={spambox.list}>
        {({ items }) =>
          items.length === 0 ? (
            nothing
          ) : (
            <ul aria-label={t('Mail')} css={{ padding: 0, listStyle: 'none' }}>
              {items.map((mail) => (
                <MailEntry key={mail.id} mail={mail} onRemove={() => remove(mail.id)} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {pagination && (
        <Pagination
          page={pagination.page}
          pages={pagination.pages}
          onChange={spambox.list.setPage}
        />
      )}
    </Panel>
  )
}
