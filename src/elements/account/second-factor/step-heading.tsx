import { useEffect, useRef, type ReactElement, type ReactNode } from 'react'
import { Stack } from '../../ui/controls/layout.tsx'
import { Text } from '../../ui/controls/text.tsx'

interface StepHeadingProps {
  title: ReactNode
  takesFocus?: boolean
  children: ReactNode
}

/** It picks up the focus that the step before it dropped. */
export function StepHeading(props: StepHeadingProps): ReactElement {
  const { title, takesFocus = true, children } = props
  const heading = useRef<HTMLHeadingElement>(null)

  useEffect(() => {
    if (takesFocus && document.activeElement === document.body) heading.current?.focus()
  }, [takesFocus])

  return (
    <Stack gap={4} css={{ maxWidth: 560, overflowWrap: 'anywhere' }}>
      <h3 ref={heading} tabIndex={-1} css={{ '&:focus-visible': { outline: 'none' } }}>
        {title}
      </h3>
      <Text muted>{children}</Text>
    </Stack>
  )
}
