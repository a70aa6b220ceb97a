import { openDatabase } from '../database/open.ts'
import { createLog } from '../logging/log.ts'
import { checkOwnDatabase } from '../operator/dispatch.ts'
import { sendOrder } from '../operator/socket.ts'
import type { Environment } from '../settings/setting.ts'
import { readSettings } from '../settings/settings.ts'
import { backUp } from './back-up.ts'

/** Unlike the other commands it never migrates, so a backup before an upgrade changes nothing. */
export async function dispatchBackup(environment: Environment, path: string): Promise<string> {
  const settings = readSettings(environment)
  if (!settings.databaseUrl) {
    const output = await sendOrder(settings.dataDir, { name: 'backup', args: [path] })
    if (output !== undefined) return output
    checkOwnDatabase(settings.dataDir)
  }
  const { db, close } = await openDatabase(settings, createLog(environment))
  return backUp(db, settings, path).finally(close)
}
