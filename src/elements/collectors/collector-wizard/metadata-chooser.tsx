import type { ReactElement } from 'react'
import {
  METADATA_TYPES,
  type MetadataType,
} from '../../../core/collectors/wizard/metadata-types.ts'
import { applianceFlow, openSetupAt } from '../../../core/collectors/wizard/setup-steps.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Badge } from '../../ui/controls/badge.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { ActivityIcon, GlobeIcon, MonitorIcon, ShieldIcon } from '../../ui/icons/objects.tsx'
import { choices } from './choice-styles.ts'
import { Column } from './column.tsx'
import { HelpLink, useDocumentationUrl } from './help-link.tsx'
import { ApplianceCard, OptionCard } from './option-card.tsx'
import type { ScreenProps } from './screen.ts'
import { subtitle } from './styles.ts'
import { Title } from './title.tsx'

const ICONS = { firewall: <ShieldIcon />, proxy: <MonitorIcon />, dns: <GlobeIcon /> }

export function MetadataChooser({ firstRun, prefix, go, back }: ScreenProps): ReactElement {
  const t = useTranslate()
  const documentation = useDocumentationUrl('virtual-appliance')
  const session = useSession()

  function choose({ label, flow, category }: MetadataType): void {
    // Whoever is past the tutorial has come to add one.
    if (!firstRun) openSetupAt(session, applianceFlow(category))
    go(`${prefix}/appliance-${flow}`, { label: label.id, category })
  }

  return (
    <Column firstRun={firstRun}>
      <Stack>
        <Title>{t('Collector Type')}</Title>
        <ApplianceCard
          action={
            <Button size="small" onClick={back}>
              {t('Change')}
            </Button>
          }
        />
      </Stack>
      <Stack>
        <h2 css={subtitle}>{t('Choose metadata Type')}</h2>
        <Alert tone="warning">
          {t(
            'You may need to create a new collector if you decide to change the metadata types later',
          )}
        </Alert>
        <div css={choices}>
          {METADATA_TYPES.map((type) => (
            <OptionCard
              key={type.label.id}
              icon={ICONS[type.flow]}
              title={t(type.label)}
              description={t(type.description)}
              time={t('60 min avg')}
              onChoose={() => choose(type)}
            />
          ))}
          <OptionCard
            icon={<ActivityIcon />}
            title={t('Netflows')}
            description={t(
              'Netflow or IPFIX exports. On a paid plan, add them from the collectors page.',
            )}
            time={t('60 min avg')}
            action={<Badge tone="warning">{t('Paid')}</Badge>}
          />
        </div>
      </Stack>
      <Stack gap={8} align="flex-start">
        <h2 css={subtitle}>{t('Learn how to use')}</h2>
        <HelpLink articleId="virtual-appliance" href={documentation}>
          {t('Virtual Appliance documentation')}
        </HelpLink>
      </Stack>
    </Column>
  )
}
