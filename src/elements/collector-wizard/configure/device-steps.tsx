import type { ReactElement } from 'react'
import type { DeviceStep } from '../../../core/wire/devices.ts'
import { useTranslate } from '../../kit/base/hooks.ts'
import { CodeBlock } from '../../kit/controls/code-block.tsx'
import { Stack } from '../../kit/controls/layout.tsx'
import { Text } from '../../kit/controls/text.tsx'

export function DeviceSteps({ steps }: { steps: DeviceStep[] }): ReactElement {
  const t = useTranslate()
  return (
    <ol part="device-steps" css={{ paddingInlineStart: 20, 'li + li': { marginTop: 16 } }}>
      {steps.map(({ text, lines, file }, index) => (
        <li key={index}>
          <Stack gap={8}>
            <Text>{text}</Text>
            {lines && (
              <CodeBlock label={file ?? t('Step {number}', { number: index + 1 })} code={lines} />
            )}
          </Stack>
        </li>
      ))}
    </ol>
  )
}
