import { withCleanUp, type Example, type Settings } from '../../demo/launcher/example.ts'
import { createStorage } from './database.ts'

/** Starts an example as its command does, but on a free port and a database that is ready. */
export function startExample<Started extends Example>(
  start: (settings: Settings) => Promise<Started>,
) {
  return withCleanUp(async (onStop) => {
    const storage = await createStorage()
    onStop(storage.remove)
    const example = await start({ DEMO_PORT: '0', ...storage.settings })
    onStop(example.stop)
    return example
  })
}
