import type { ReactNode } from 'react'
import { loginNotice } from '../../core/account/login-notices.ts'
import type { LinkState } from '../../core/session/url-state.ts'
import { useTranslate } from '../kit/base/hooks.ts'
import { Alert } from '../kit/controls/alert.tsx'

export default function LoginNotice({ link }: { link: LinkState }): ReactNode {
  const t = useTranslate()
  const notice = loginNotice(link)
  return (
    notice && (
      <Alert tone={notice.tone} title={notice.title && t(notice.title)}>
        {t(notice.text)}
      </Alert>
    )
  )
}
