import type * as Sdk from '@aws-sdk/client-marketplace-metering'
import type { Services } from '../../platform/services/services.ts'
import { marketplaceSettings } from './settings.ts'

/** For all attempts of one call together. */
export const DEADLINE_MS = 20_000

export interface Licence {
  license_arn: string
  aws_account_id: string
}

/** Rejects with an error whose name and message tell the operator the cause. */
type ResolveToken = (token: string) => Promise<Licence>

interface MeteringApi {
  sdk: typeof Sdk
  client: Sdk.MarketplaceMeteringClient
}

/** The SDK is large, so it is imported on first use. It retries what AWS says to retry. */
export async function meteringApi({ settings, onStop }: Services): Promise<MeteringApi> {
  const { region, endpoint } = settings.read(marketplaceSettings)
  const sdk = await import('@aws-sdk/client-marketplace-metering')
  const client = new sdk.MarketplaceMeteringClient({ region, endpoint: endpoint ?? undefined })
  onStop(() => client.destroy())
  return { sdk, client }
}

export async function metering({ settings, use }: Services): Promise<ResolveToken> {
  const { productCode } = settings.read(marketplaceSettings)
  const { sdk, client } = await use(meteringApi)

  return async (token) => {
    const command = new sdk.ResolveCustomerCommand({ RegistrationToken: token })
    const reply = await client.send(command, { abortSignal: AbortSignal.timeout(DEADLINE_MS) })
    if (reply.ProductCode !== productCode) {
      throw new Error(`the purchase is of ${reply.ProductCode}, not of SONDE_AWS_PRODUCT_CODE`)
    }
    if (!reply.LicenseArn || !reply.CustomerAWSAccountId) {
      throw new Error('the reply lacks LicenseArn or CustomerAWSAccountId')
    }
    return { license_arn: reply.LicenseArn, aws_account_id: reply.CustomerAWSAccountId }
  }
}
