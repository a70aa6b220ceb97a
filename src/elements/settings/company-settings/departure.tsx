import { type ReactElement } from 'react'
import type { Handover } from '../../../contract/api/departures.ts'
import type { Company } from '../../../contract/api/user.ts'
import { createDeparture, type DepartureControl } from '../../../core/settings/departure.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { useOpened } from '../../runtime/kept.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { DeletionDialog } from '../departure/deletion-dialog.tsx'
import { DeletionEntry } from '../departure/deletion-entry.tsx'
import { ExportEntry } from '../../ui/settings/export-entry.tsx'
import { ConfirmedAction } from '../supervision/confirmed-action.tsx'
import { Entry, useDate } from '../../ui/settings/entry.tsx'

function HandoverEntry({
  handover,
  control,
}: {
  handover: Handover
  control: DepartureControl
}): ReactElement {
  const t = useTranslate()
  const date = useDate()(handover.expires_at)
  const names = { provider: handover.provider_name, successor: handover.successor_name ?? '' }
  return (
    <Entry
      name={t('{provider} asks to hand your company over to {successor}', names)}
      detail={t('Expires on {date}', { date })}
    >
      <ConfirmedAction
        question={t('Decline the handover?')}
        consequence={t('The current provider stays.')}
        act={() => control.refuse(handover.id)}
      >
        {t('Decline')}
      </ConfirmedAction>
      <ConfirmedAction
        variant="primary"
        question={t('Let {name} supervise your company?', { name: names.successor })}
        consequence={t(
          '{successor} can then see and manage your data. {provider} loses access, and the keys and webhooks that its staff set up or saw are revoked.',
          names,
        )}
        act={() => control.approve(handover.id)}
      >
        {t('Agree to handover')}
      </ConfirmedAction>
    </Entry>
  )
}

export function DepartureSection({
  company,
  mayDelete,
}: {
  company: Company
  mayDelete: boolean
}): ReactElement {
  const t = useTranslate()
  const control = useModel(createDeparture)
  const [isDeleting, setDeleting] = useOpened('company deletion')
  const close = (): void => setDeleting(false)
  return (
    <Panel title={t('Moving or closing the company')}>
      <Loaded loader={control}>
        {({ handovers, deletion }) => (
          <ul css={{ padding: 0 }}>
            {handovers.map((handover) => (
              <HandoverEntry key={handover.id} handover={handover} control={control} />
            ))}
            <ExportEntry companyId={company.id} />
            {deletion && (
              <DeletionEntry
                name={company.name}
                deletion={deletion}
                cancel={control.cancelDeletion}
              />
            )}
            {!deletion && mayDelete && (
              <Entry
                name={t('Delete it')}
                detail={t('After 30 days, in which you can change your mind.')}
              >
                <Button size="small" onClick={() => setDeleting(true)}>
                  {t('Delete company')}
                </Button>
              </Entry>
            )}
          </ul>
        )}
      </Loaded>
      {isDeleting && (
        <DeletionDialog
          name={company.name}
          createForm={control.createDeletionForm}
          onDone={close}
          onClose={close}
        />
      )}
    </Panel>
  )
}
