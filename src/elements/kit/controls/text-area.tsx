import type { ReactElement, TextareaHTMLAttributes } from 'react'
import { FieldFrame, inputStyles, type FieldText } from './field-frame.tsx'

type TextAreaProps = FieldText & TextareaHTMLAttributes<HTMLTextAreaElement>

export function TextArea({ label, hideLabel, hint, error, ...area }: TextAreaProps): ReactElement {
  return (
    <FieldFrame {...{ label, hideLabel, hint, error }}>
      {(control) => (
        <textarea
          part="input"
          rows={3}
          css={[inputStyles, { resize: 'vertical' }]}
          {...control}
          {...area}
        />
      )}
    </FieldFrame>
  )
}
