import { useState, type ReactElement } from 'react'
import { plural } from '../../../contract/i18n/message.ts'
import { createRequirement } from '../../../core/account/second-factor/requirement.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Switch } from '../../ui/controls/switch.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { ActionDialog } from '../../ui/settings/action-dialog.tsx'

/** A company's setting, for its admins. */
export function SecondFactorRequirement(): ReactElement {
  const t = useTranslate()
  const requirement = useModel(createRequirement)
  const [wanted, setWanted] = useState<boolean>()
  return (
    <Panel
      title={t('Two-factor authentication')}
      description={t(
        'An authenticator app or a passkey counts. Single sign-on is left to your identity provider.',
      )}
    >
      <Loaded loader={requirement}>
        {({ required, not_enrolled }) => (
          <Stack gap={8}>
            <Switch
              label={t('Require a second factor')}
              checked={required}
              onChange={() => setWanted(!required)}
            />
            <Text muted small>
              {not_enrolled === 0
                ? t('Everyone who uses a password has one.')
                : t(
                    plural(not_enrolled, {
                      one: '# person has none yet.',
                      other: '# people have none yet.',
                    }),
                  )}
            </Text>
          </Stack>
        )}
      </Loaded>
      {wanted !== undefined && (
        <ActionDialog
          title={wanted ? t('Require a second factor?') : t('Stop requiring a second factor?')}
          confirmLabel={wanted ? t('Require') : t('Stop requiring')}
          perform={() => requirement.setRequired(wanted)}
          onClose={() => setWanted(undefined)}
        >
          {wanted
            ? t(
                'Everyone who has none is signed out, and sets one up at their next sign-in. You stay signed in here.',
              )
            : t('A password alone will sign in anyone who has no authenticator app.')}
        </ActionDialog>
      )}
    </Panel>
  )
}
