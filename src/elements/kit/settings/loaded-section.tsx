import { useStore } from '@nanostores/react'
import type { ReactElement, ReactNode } from 'react'
import type { Loader } from '../../../core/loader/loader.ts'
import { Card } from '../controls/card.tsx'
import { Loaded } from '../controls/loaded.tsx'

interface LoadedSectionProps<Data> {
  loader: Loader<Data>
  children(data: Data): ReactNode
}

/** For content that draws its own cards: until it is there, a card holds the loader's state. */
export function LoadedSection<Data>(props: LoadedSectionProps<Data>): ReactElement {
  const { status } = useStore(props.loader.$state)
  const loaded = <Loaded {...props} />
  return status === 'success' ? loaded : <Card>{loaded}</Card>
}
