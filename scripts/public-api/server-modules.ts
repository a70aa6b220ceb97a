import type { Command } from '../../server/src/command.ts'

export { ROUTES } from '../../server/src/features.ts'

export const COMMANDS = import.meta.glob<Command>('../../server/src/commands/*.ts', {
  eager: true,
  import: 'command',
})
