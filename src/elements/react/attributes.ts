/** On a custom element, React 18 writes hidden="false", and React 19 drops aria-busy="false". */
function written(name: string, value: unknown): unknown {
  if (typeof value === 'boolean' && name.includes('-')) return String(value)
  return value === false ? undefined : value
}

/** Props as both Reacts need them on a custom element. `names` has those that are spelt otherwise. */
export function asAttributes(
  props: [string, unknown][],
  names: Record<string, string>,
): Record<string, unknown> {
  const renamed: Record<string, string> = { ...names, className: 'class' }
  return Object.fromEntries(
    props
      .map(([name, value]) => [renamed[name] ?? name, written(name, value)])
      .filter(([, value]) => value != null),
  )
}
