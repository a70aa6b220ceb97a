const HEADING = '# The public API, one name a line. "npm run reference" records additions.'

interface Difference {
  removed: string[]
  added: string[]
}

export function snapshotOf(api: string[]): string {
  return `${[HEADING, ...[...new Set(api)].sort()].join('\n')}\n`
}

export function compare(snapshot: string, api: string[]): Difference {
  const recorded = new Set(snapshot.split(/\r?\n/).filter((line) => line && !line.startsWith('#')))
  const current = new Set(api)
  return {
    removed: [...recorded].filter((entry) => !current.has(entry)),
    added: [...current].filter((entry) => !recorded.has(entry)),
  }
}

function listed(title: string, entries: string[], advice: string): string[] {
  if (entries.length === 0) return []
  return [[title, ...entries.map((entry) => `  ${entry}`), advice].join('\n')]
}

/** One message for each kind of change. There is none if the snapshot is current. */
export function complaints({ removed, added }: Difference): string[] {
  return [
    ...listed(
      'These were removed from the public API, which breaks those who use them:',
      removed,
      'Put them back or, for a new major version, run "npm run reference -- --allow-removals".',
    ),
    ...listed(
      'These were added to the public API:',
      added,
      'Run "npm run reference" to record them, and commit the result.',
    ),
  ]
}
