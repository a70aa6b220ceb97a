// Most of the server's tests run twice: on the embedded database in `npm test`, and on PostgreSQL in
// `test:peers`. For those here, one of the two runs would only repeat the other.

const excluding = (patterns: string[]): string[] =>
  patterns.map((files) => `--exclude=tests/server/${files}`)

/** They use no database, or only the embedded one. */
export const NOT_ON_POSTGRES = excluding([
  '{parsing,resolver}/**',
  'detection/detectors/**',
  'appliance/inputs/**',
  'app/commands/assess.test.ts',
])

export const ONLY_WITH_POSTGRES = excluding([
  // With PostgreSQL at hand, backups move between both databases.
  'app/backup/**',
  // These are about processes and their files.
  'app/commands/serve.test.ts',
  'appliance/command.test.ts',
  'response/autopilot/restart.test.ts',
  // These are long, and shorter files take the same code through the embedded database.
  'detection/run/run.test.ts',
  'sources/uploads/overlap.test.ts',
  'tenancy/access/walk.test.ts',
])
