import { createHash, randomBytes } from 'node:crypto'
import { chmod } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import {
  activateAppliance,
  getApplianceConfiguration,
  type ApplianceConfiguration,
} from '../../../../src/contract/api/appliance-link.ts'
import { excerpt } from '../../parsing/files/tally.ts'
import { readState, writeState } from '../../platform/process/durable-file.ts'
import { StartupError } from '../../platform/process/startup-error.ts'
import type { ApplianceOptions } from '../options.ts'
import { createServerLink, LinkFailure } from './server-link.ts'

interface Credential {
  key: string
  /** Tells the code that was used, which may stay on the command line, from a new one. */
  codeHash: string
}

interface Activated extends Credential {
  server: string
  /** The last that the server gave, for a start while it is down. */
  configuration: ApplianceConfiguration
}

interface Stored {
  active?: Activated
  /** Stored before the call, so that a lost reply does not waste the code. */
  pending?: Credential
}

export interface Identity {
  server: string
  key: string
  configuration(): ApplianceConfiguration
  update(configuration: ApplianceConfiguration): Promise<void>
}

/** A rotation revokes the key, so beside one that still works, a new code is another appliance's. */
async function refuseToReplace(folder: string, active: Activated, server: string): Promise<void> {
  const inUse = await createServerLink(active.server, active.key)(
    getApplianceConfiguration,
    undefined,
  ).catch((error: unknown) => {
    if (!(error instanceof LinkFailure)) throw error
    if (error.refusal?.code === 'invalid_key' || server !== active.server) return undefined
    throw new StartupError(error.message)
  })
  if (!inUse) return
  throw new StartupError(
    `${folder} holds the key of the appliance "${excerpt(inUse.name)}", which is in use. Give another appliance its own --state, or leave out --code to start this one.`,
  )
}

async function activate(
  path: string,
  stored: Stored,
  server: string,
  code: string,
): Promise<Activated> {
  const codeHash = createHash('sha256').update(code).digest('hex')
  if (stored.active?.codeHash === codeHash) return stored.active
  if (stored.active) await refuseToReplace(dirname(path), stored.active, server)
  const isRetry = stored.pending?.codeHash === codeHash
  const key = (isRetry && stored.pending?.key) || randomBytes(32).toString('base64url')
  await writeState(path, { active: stored.active, pending: { key, codeHash } })
  try {
    const configuration = await createServerLink(server, key)(activateAppliance, { code, key })
    const active = { key, codeHash, server, configuration }
    await writeState(path, { active })
    return active
  } catch (error) {
    throw error instanceof LinkFailure ? new StartupError(error.message) : error
  }
}

/** Activates the appliance if the options bring a new code. */
export async function openIdentity(options: ApplianceOptions): Promise<Identity> {
  const { folder, code } = options
  const path = join(folder, 'identity.json')
  const stored = await readState<Stored>(path, 'Delete it, and start with a new --code.')
  if (stored) await chmod(path, 0o600)
  const server = options.server ?? stored?.active?.server
  if (!server) throw new StartupError("Give --server the address of Sonde's portal.")
  const found = code ? await activate(path, stored ?? {}, server, code) : stored?.active
  if (!found) {
    throw new StartupError(
      `${folder} holds no activated appliance. Give --code the activation code from the wizard.`,
    )
  }
  let active = found

  return {
    server,
    key: active.key,
    configuration: () => active.configuration,
    async update(configuration) {
      const next = { ...active, server, configuration }
      if (JSON.stringify(next) === JSON.stringify(active)) return
      active = next
      await writeState(path, { active })
    },
  }
}
