import { sql, type RawBuilder } from 'kysely'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { acrossCompanies, tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { CompanyTable } from '../../platform/database/tables.ts'
import { sealFor } from '../../response/webhooks/sealed.ts'
import { newSigningSecret } from '../../response/webhooks/signature.ts'
import { newActivationCode } from '../../sources/appliances/activation.ts'
import { replaceSecret } from '../../sources/gateway/roaming/devices.ts'
import { rotateCollectorKey } from '../../tenancy/companies/collector-key.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { Kind, Kinds } from '../../tenancy/offboarding/kind.ts'

const FEED_STOPPED = msg('Whoever set this feed up has lost their access. Enter its URL again.')

const theOnly =
  (table: CompanyTable) =>
  (db: CompanyDb): RawBuilder<unknown> =>
    sql`select '' as item, '' as name from ${db.table(table)}`

const webhooks = (db: CompanyDb): RawBuilder<unknown> =>
  sql`select id::text as item, name || ' (' || origin || ')' as name from ${db.table('webhooks')}`

const appliances = (db: CompanyDb, state: RawBuilder<unknown>): RawBuilder<unknown> =>
  sql`select collector_id::text as item, name from ${db.table('appliances')}
    join ${db.table('collectors')} on id = collector_id
    where retired_at is null and ${state}`

const isAmong = (items: string[]): RawBuilder<boolean> => sql`id::text = any(${items}::text[])`

const API_KEYS: Kind = {
  existing: (db) => sql`select id::text as item, name from ${db.table('api_keys')}`,
  ending: {
    action: 'api_key_revoked',
    run: (db, items) => db.deleteFrom('api_keys').where(isAmong(items)).execute(),
  },
}

const INVITATIONS: Kind = {
  existing: (db) => sql`select id::text as item, email as name from ${db.table('invitations')}`,
  ending: {
    action: 'invitation_revoked',
    run: (db, items) => db.deleteFrom('invitations').where(isAmong(items)).execute(),
  },
}

const REPORT_RECIPIENTS: Kind = {
  existing: (db) =>
    sql`select listed.id::text as item, coalesce(address, email) as name
      from ${db.table('report_recipients', 'listed')} left join ${db.table('users')} on users.id = user_id`,
  ending: {
    action: 'report_recipient_removed',
    run: (db, items) => db.deleteFrom('report_recipients').where(isAmong(items)).execute(),
  },
}

/** Over `company_deletions`: those that this company asked for, and can still cancel. */
const isAskedBy = (db: CompanyDb): RawBuilder<boolean> =>
  sql`coalesce(provider_id, company_id) = ${db.companyId} and not begun`

const DELETIONS: Kind = {
  existing: (db) =>
    sql`select id::text as item, name from ${tableAcrossCompanies('company_deletions')}
      join companies on id = company_id where ${isAskedBy(db)}`,
  ending: {
    action: 'deletion_cancelled',
    run: (db, items) =>
      acrossCompanies(db)
        .deleteFrom('company_deletions')
        .where(isAskedBy(db))
        .where('company_id', 'in', items.map(Number))
        .execute(),
  },
}

export const OFFBOARDING_KINDS: Kinds = {
  webhook: {
    existing: webhooks,
    ending: {
      action: 'webhook_deleted',
      // A queued delivery looks its webhook up at each attempt, and so ends with it.
      run: (db, items) => db.deleteFrom('webhooks').where(isAmong(items)).execute(),
    },
  },

  webhook_secret: {
    existing: webhooks,
    ending: {
      action: 'webhook_secret_rotated',
      async run(db, items, services) {
        for (const item of items) {
          const sealed_secret = sealFor(services, db.companyId, newSigningSecret())
          await db
            .updateTable('webhooks')
            .set({ sealed_secret, sealed_previous_secret: null, rotated_at: null })
            .where(isAmong([item]))
            .execute()
        }
      },
    },
  },

  provider_channel: {
    existing: webhooks,
    ending: {
      action: 'webhook_updated',
      // One that carried only customers' alerts must not start on the provider's own.
      run: (db, items) =>
        db
          .updateTable('webhooks')
          .set({
            routing: null,
            enabled: sql`enabled and routing -> 'own' is distinct from 'false'`,
          })
          .where(isAmong(items))
          .execute(),
    },
  },

  block_list: {
    existing: theOnly('block_lists'),
    ending: {
      action: 'block_list_deleted',
      run: (db) => db.deleteFrom('block_lists').execute(),
    },
  },

  collector_key: {
    existing: (db) =>
      sql`select '' as item, '' as name from companies
        where id = ${db.companyId} and collector_key_hash is not null`,
    ending: {
      action: 'collector_key_rotated',
      run: (db, _items, services) => rotateCollectorKey(services, db.companyId),
    },
  },

  partner_key: {
    existing: theOnly('partner_keys'),
    ending: {
      action: 'partner_key_revoked',
      run: (db) => db.deleteFrom('partner_keys').execute(),
    },
  },

  api_key: API_KEYS,
  provider_key: API_KEYS,

  spambox_address: {
    existing: theOnly('spambox_addresses'),
    ending: {
      action: 'spambox_address_rotated',
      // A new one is made when it is next asked for.
      run: (db) => db.deleteFrom('spambox_addresses').execute(),
    },
  },

  appliance_code: {
    existing: (db, now) => appliances(db, sql`key_hash is null and code_expires_at > ${now}`),
    ending: {
      action: 'appliance_key_rotated',
      async run(db, items, services) {
        for (const item of items) {
          await db
            .updateTable('appliances')
            .set(newActivationCode(services, item))
            .where('collector_id', '=', item)
            .execute()
        }
      },
    },
  },

  roaming_secret: {
    existing: (db) => sql`select id::text as item, name from ${db.table('roaming_devices')}`,
    ending: {
      action: 'roaming_secret_rotated',
      async run(db, items, services) {
        for (const item of items) await replaceSecret(db, services, item)
      },
    },
  },

  feed: {
    existing: (db) =>
      sql`select id::text as item, name from ${db.table('feeds')} where access is not null`,
    ending: {
      action: 'feed_stopped',
      // Its indicators stay, so that nothing that was being found is missed.
      run: (db, items) =>
        db
          .updateTable('feeds')
          .set({ access: null, turn: null, due_at: null, error: FEED_STOPPED })
          .where(isAmong(items))
          .execute(),
    },
  },

  origin: {
    existing: (db) =>
      sql`select origin as item, origin as name from companies, unnest(allowed_origins) as origin
        where id = ${db.companyId}`,
    ending: {
      action: 'origins_removed',
      run: (db, items) =>
        sql`update companies set allowed_origins = array(
          select origin from unnest(allowed_origins) as origin where origin <> all(${items}::text[])
        ) where id = ${db.companyId}`.execute(db),
    },
  },

  invitation: INVITATIONS,
  technician_invitation: INVITATIONS,

  report_recipient: REPORT_RECIPIENTS,
  default_report_recipient: REPORT_RECIPIENTS,

  // Else they could offer a customer to themselves elsewhere, and accept once they have left.
  handover: {
    existing: (db, now) =>
      sql`select handovers.id::text as item, name from ${tableAcrossCompanies('handovers')}
        join companies on companies.id = company_id
        where provider_id = ${db.companyId} and expires_at > ${now}`,
    ending: {
      action: 'handover_cancelled',
      run: (db, items) =>
        acrossCompanies(db)
          .deleteFrom('handovers')
          .where('provider_id', '=', db.companyId)
          .where(isAmong(items))
          .execute(),
    },
  },

  deletion: DELETIONS,
  customer_deletion: DELETIONS,

  webhook_url: { existing: webhooks },

  // An appliance makes its own key, which nobody is shown.
  appliance: {
    heldAs: 'appliance_code',
    existing: (db) => appliances(db, sql`key_hash is not null`),
  },

  // Such a key opens nothing of the company's, and without it threats would go unchecked.
  feed_key: {
    existing: (db) =>
      sql`select feed_id::text as item, name from ${db.table('feed_keys')}
        join ${tableAcrossCompanies('feeds')} on feeds.id = feed_id`,
  },

  // Whoever controls it can sign in as anyone. With it gone, passwords work again.
  identity_provider: {
    existing: (db) => sql`select '' as item, sign_in_url as name from ${db.table('sso_providers')}`,
    ending: {
      action: 'sso_provider_removed',
      run: (db) => db.deleteFrom('sso_providers').execute(),
    },
  },
}
