// Most of the server's tests run twice: on the embedded database in `npm test`, and on PostgreSQL in
// `test:peers`. For those here, one of the two runs would only repeat the other.

const excluding = (patterns: string[]): string[] =>
  patterns.map((files) => `--exclude=tests/server/${files}`)

/** They use no database, or only the embedded one. */
export const NOT_ON_POSTGRES = excluding([
  '{parsing,resolver}/**',
  'detection/detectors/**',
  'appliance/inputs/**',
  'app/commands/{assess,serve}.test.ts',
])

/** With PostgreSQL, backups move between both databases. The others are about files and processes. */
export const ONLY_ON_POSTGRES = excluding([
  'app/backup/**',
  'appliance/command.test.ts',
  'response/autopilot/restart.test.ts',
])
