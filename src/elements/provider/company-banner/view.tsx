import { css } from '@emotion/react'
import { useStore } from '@nanostores/react'
import { Suspense, useState, type ReactElement } from 'react'
import { mayWrite } from '../../../core/runtime/forms/permissions.ts'
import { leaveMspSession } from '../../../core/runtime/session/sign-in.ts'
import { hasCustomers, type SessionUser } from '../../../core/runtime/session/user.ts'
import type { Company } from '../../../contract/api/user.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { lazyView } from '../../runtime/lazy-view.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Row } from '../../ui/controls/layout.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { ArrowLeftIcon, ChevronDownIcon } from '../../ui/icons/actions.tsx'
import { EyeIcon } from '../../ui/icons/status.tsx'
import { upTo } from '../../ui/theme/breakpoints.ts'
import { tint, token } from '../../ui/theme/tokens.ts'
import { visuallyHidden } from '../../ui/theme/visually-hidden.ts'
import { useSwitch } from '../switching/use-switch.ts'

const Switcher = lazyView(() => import('./switcher.tsx'))

const banner = css`
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 8px 16px;
  min-height: 48px;
  padding: 7px 16px;
  border: 1px solid ${tint(token.accent, 30)};
  border-radius: ${token.radius};
  background: ${tint(token.accent)};
  overflow-wrap: anywhere;
`

const icon = css`
  display: flex;
  color: ${token.accent};
  ${upTo.narrow} {
    display: none;
  }
`

/** On a phone the arrow stands alone, or its button would need a line of its own. */
const backLabel = css({ [upTo.narrow]: visuallyHidden })

interface ShownProps {
  user: SessionUser
  company: Company | undefined
}

function ManagerActions({ user, company }: ShownProps): ReactElement | null {
  const t = useTranslate()
  const switchTo = useSwitch()
  const [choosing, setChoosing] = useState(false)
  if (!switchTo) return null

  function choose(chosen: Company): void {
    setChoosing(false)
    switchTo?.(chosen)
  }

  return (
    <Row>
      {company?.id !== user.company.id && (
        <Button
          variant="ghost"
          size="small"
          icon={<ArrowLeftIcon />}
          onClick={() => switchTo(user.company)}
        >
          <span css={backLabel}>{t('Back to my company')}</span>
        </Button>
      )}
      <Button
        size="small"
        icon={<ChevronDownIcon />}
        aria-haspopup="dialog"
        onClick={() => setChoosing(true)}
      >
        {t('Switch customer')}
      </Button>
      <Suspense>
        {choosing && <Switcher onChoose={choose} onClose={() => setChoosing(false)} />}
      </Suspense>
    </Row>
  )
}

/** A page that supplies the tokens decides itself when its customer is left. */
function Leave(): ReactElement | null {
  const t = useTranslate()
  const session = useSession()
  if (useStore(session.$settings).getToken) return null
  return (
    <Button size="small" icon={<ArrowLeftIcon />} onClick={() => void leaveMspSession(session)}>
      <span css={backLabel}>{t('Leave this customer')}</span>
    </Button>
  )
}

function Whose({ user, company }: ShownProps): ReactElement {
  const t = useTranslate()
  if (!company)
    return <strong>{t('You do not supervise the company that this page asks for')}</strong>
  const isOwn = hasCustomers(user) && company.id === user.company.id
  return (
    <span>
      {isOwn ? t('Viewing your own company:') : t('Viewing customer:')}{' '}
      <strong>{company.name}</strong>
    </span>
  )
}

export default function CompanyBanner(): ReactElement | null {
  const t = useTranslate()
  const session = useSession()
  const user = useStore(session.$user)
  const company = useStore(session.$company)
  if (!user || !(user.isMsp || hasCustomers(user))) return null

  return (
    <section part="banner" aria-label={t('Company shown')} css={banner}>
      <span css={icon}>
        <EyeIcon />
      </span>
      <Row role="status" css={{ flex: '1 1 220px', rowGap: 2 }}>
        <Whose user={user} company={company} />
        {!mayWrite(user) && <Badge tone="warning">{t('Read-only')}</Badge>}
        {user.msp && (
          <Text small muted>
            {t('as {technician} of {provider}', { technician: user.name, provider: user.msp.name })}
          </Text>
        )}
      </Row>
      {hasCustomers(user) ? <ManagerActions user={user} company={company} /> : <Leave />}
    </section>
  )
}
