import type { ReactElement } from 'react'
import type { SecondFactorSettings } from '../../../core/account/second-factor/settings.ts'
import type { Enrolment } from '../../../contract/api/second-factor.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { KeyForm } from './key-form.tsx'
import { StepHeading } from './step-heading.tsx'

interface ScanStepProps {
  settings: SecondFactorSettings
  enrolment: Enrolment
}

export default function ScanStep({ settings, enrolment }: ScanStepProps): ReactElement {
  const t = useTranslate()
  return (
    <>
      <StepHeading title={t('Scan this with your authenticator app')}>
        {t('Then enter the code that the app shows. Your other sessions will be signed out.')}
      </StepHeading>
      <KeyForm
        enrolment={enrolment}
        create={settings.confirmationForm}
        onCancel={() => settings.open('overview')}
      />
    </>
  )
}
