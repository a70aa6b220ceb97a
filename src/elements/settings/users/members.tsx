import { useStore } from '@nanostores/react'
import { type ReactElement } from 'react'
import { createMembers } from '../../../core/settings/members.ts'
import { roleName } from '../../../core/settings/roles.ts'
import type { Member } from '../../../contract/api/members.ts'
import { useModel, useNavigate, useSession, useTranslate } from '../../runtime/hooks.ts'
import { useOpened } from '../../runtime/kept.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Dialog } from '../../ui/controls/dialog.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Link } from '../../ui/controls/link.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import type { Column } from '../../ui/controls/table.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { PagedTable } from '../../ui/settings/paged-table.tsx'
import { SearchField } from '../../ui/settings/search-field.tsx'
import { upTo } from '../../ui/theme/breakpoints.ts'
import { ProfileSections } from '../../account/profile/sections.tsx'
import { MemberActions } from './member-actions.tsx'

export function MemberList(): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const navigate = useNavigate()
  const ownId = useStore(session.$user)?.uid
  const members = useModel(createMembers)
  const [edited, setEdited] = useOpened<number>('user')

  function person({ id, name, email }: Member): ReactElement {
    const edit = (): void => {
      if (navigate(`/settings/users/${id}/edit`)) setEdited(id)
    }
    return (
      <Stack gap={0}>
        <Row css={{ [upTo.narrow]: { justifyContent: 'flex-end' } }}>
          <Link onClick={edit}>{name}</Link>
          {id === ownId && <Badge>{t('You')}</Badge>}
        </Row>
        <Text muted small>
          {email}
        </Text>
      </Stack>
    )
  }

  const columns: Column<Member>[] = [
    { header: t('Name'), cell: person },
    { header: t('Role'), cell: ({ role }) => session.translate(roleName(role)) },
    {
      header: t('Second factor'),
      cell: ({ otp_required_for_login: isOn }) =>
        isOn ? <Badge tone="success">{t('On')}</Badge> : <Badge>{t('Off')}</Badge>,
    },
    {
      header: t('Actions'),
      align: 'end',
      cell: (member) => <MemberActions member={member} members={members} />,
    },
  ]
  const searchField = <SearchField label={t('Search users')} $search={members.$search} />
  return (
    <Panel title={t('People')} actions={searchField}>
      <PagedTable
        label={t('People')}
        keptAs="people"
        list={members.list}
        columns={columns}
        rowKey={({ id }) => id}
        empty={t('Nobody matches your search.')}
      />
      {edited && (
        <Dialog title={t('Edit user')} width={720} onClose={() => setEdited(undefined)}>
          <ProfileSections id={edited} isOwn={edited === ownId} />
        </Dialog>
      )}
    </Panel>
  )
}
