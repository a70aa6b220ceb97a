import type { Feature } from '../feature.ts'
import { repeat } from '../ingest/repeat.ts'
import { spamboxListener } from './listener.ts'
import { routes } from './routes.ts'
import { spamboxSettings } from './settings.ts'
import { createTieSweep } from './ties.ts'

const SWEEP_PAUSE = 5000

export const feature: Feature = {
  routes,
  settings: spamboxSettings,
  async start(services) {
    await services.use(spamboxListener).start()
    return repeat(services.log, 'Tying mail to endpoints', SWEEP_PAUSE, createTieSweep(services))
  },
}
