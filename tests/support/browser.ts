import { chromium } from 'playwright-core'
import { CHROMIUM_FLAGS, chromiumPath } from '../../scripts/test/chromium.ts'

export function launchBrowser(flags: string[] = []) {
  return chromium.launch({ executablePath: chromiumPath(), args: [...CHROMIUM_FLAGS, ...flags] })
}
