import { useStore } from '@nanostores/react'
import type { WritableAtom } from 'nanostores'
import { useLayoutEffect, type ReactElement } from 'react'
import { readItem, writeItem } from '../../../core/runtime/environment/storage.ts'
import { useSession } from '../../runtime/hooks.ts'
import { Field } from '../controls/field.tsx'

interface SearchFieldProps {
  label: string
  $search: WritableAtom<string>
}

/** Its text is kept in the tab, so that it outlasts a reload and Back in any host. */
export function SearchField({ label, $search }: SearchFieldProps): ReactElement {
  const session = useSession()
  const { tabStorage } = session.environment
  const [user, company] = [useStore(session.$user), useStore(session.$company)]
  const key = `sonde.search ${user?.uid} ${company?.uuid} ${label}`
  useLayoutEffect(() => {
    const kept = readItem(tabStorage, key)
    if (kept) $search.set(kept)
    return $search.listen((text) => writeItem(tabStorage, key, text || null))
  }, [tabStorage, key, $search])

  return (
    <Field
      type="search"
      hideLabel
      label={label}
      placeholder={label}
      maxLength={255}
      value={useStore($search)}
      onChange={({ target }) => $search.set(target.value)}
    />
  )
}
