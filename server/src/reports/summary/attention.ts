import { sql } from 'kysely'
import { TOP_ROWS, type Concern, type Summary } from '../../../../src/contract/api/summary.ts'
import { machineDetails, type MachineDetails } from '../../incidents/read/machine-details.ts'
import { shownAdversary, type Reader } from '../../incidents/read/reader.ts'
import { sliceIncidents } from '../../incidents/read/slices.ts'
import { rowsOfIncident } from '../../incidents/store/of-incident.ts'
import { SEVERITY_RANK } from '../../incidents/store/severity.ts'
import type { IncidentRow } from '../../incidents/store/tables.ts'
import { labelFilter } from '../../traffic/labels/membership.ts'

/** The open incidents of one machine, or one incident that has none. Times are in seconds. */
interface Standing {
  machine_id: string | null
  incidents: number
  contacts: number
  last: number
  /** The place of the worst one's severity, its last contact and its id. */
  rank: number
  worst_at: number
  incident_id: string
}

const worstFirst = (one: Standing, other: Standing): number =>
  other.rank - one.rank || other.worst_at - one.worst_at

/** As the list of machines is ordered. */
const byRisk = (one: Standing, other: Standing): number =>
  other.rank - one.rank ||
  other.incidents - one.incidents ||
  other.contacts - one.contacts ||
  (keyOf(one) < keyOf(other) ? -1 : 1)

const keyOf = ({ machine_id, incident_id }: Standing): string => machine_id ?? incident_id

function merge(one: Standing, other: Standing): Standing {
  return {
    ...(worstFirst(one, other) <= 0 ? one : other),
    incidents: one.incidents + other.incidents,
    contacts: one.contacts + other.contacts,
    last: Math.max(one.last, other.last),
  }
}

async function readStandings({ db, seesEndpoints }: Reader, labels: string[]): Promise<Standing[]> {
  const labelled = labels.length > 0 ? await labelFilter(db, labels) : sql.lit(seesEndpoints)
  const standings = new Map<string, Standing>()
  for (const slice of await sliceIncidents(db, { readsEndpoints: seesEndpoints })) {
    const { rows } = await sql<{ found: Standing[] | null }>`
      select json_agg(standing) as found from (
        select machine_id, count(*) as incidents, sum(contacts) as contacts, max(last) as last,
          max(rank) as rank, (array_agg(last order by rank desc, last desc))[1] as worst_at,
          (array_agg(id order by rank desc, last desc, id))[1] as incident_id
        from (
          select id, machine_id, coalesce(own.contacts, incidents.contacts) as contacts,
            ${SEVERITY_RANK} as rank,
            date_part('epoch', coalesce(own.last_at, incidents.last_at)) as last
          from ${db.table('incidents')} left join lateral (
            select machine_id, sum(contacts) as contacts, max(last_at) as last_at
            from ${rowsOfIncident('incident_endpoints')} and ${labelled} group by 1
          ) as own on true
          where state = 'open' and ${slice('id')}
            and (machine_id is not null or ${sql.lit(labels.length === 0)})
        ) as pairs group by machine_id, coalesce(machine_id, id)
      ) as standing
    `.execute(db)
    for (const standing of rows[0]?.found ?? []) {
      const held = standings.get(keyOf(standing))
      standings.set(keyOf(standing), held ? merge(held, standing) : standing)
    }
  }
  return [...standings.values()]
}

type Row = MachineDetails &
  Pick<Concern, 'threat_type' | 'severity' | 'sample'> &
  Pick<IncidentRow, 'adversary' | 'shown_adversary' | 'names_endpoint'> & {
    place: number
    client: string
  }

async function describe(reader: Reader, standings: Standing[]): Promise<Concern[]> {
  const { db } = reader
  const wanted = JSON.stringify(standings.map((standing, place) => ({ ...standing, place })))
  const { rows } = await sql<Row>`
    select place, adversary, shown_adversary, names_endpoint, threat_type, severity, sample,
      client, details.*
    from json_to_recordset(${wanted}::text::json) as wanted (place int, machine_id uuid, incident_id uuid)
    join ${db.table('incidents')} on id = wanted.incident_id
    left join lateral (
      select machine_id, client, client_name, collector_id from ${rowsOfIncident('incident_endpoints')}
        and machine_id = wanted.machine_id
      order by last_at desc limit 1
    ) as latest on true, ${machineDetails(db, 'latest')}
  `.execute(db)
  return standings.flatMap(({ machine_id, incident_id, incidents, last }, place) => {
    const row = rows.find((found) => found.place === place)
    // Its findings may have been removed between the two queries.
    if (!row || (machine_id && !row.client)) return []
    const { client, name, site_name, speaks_for_many, threat_type, severity, sample } = row
    return {
      machine: machine_id ? { machine_id, client, name, site_name, speaks_for_many } : null,
      open_incidents: incidents,
      incident_id,
      adversary: shownAdversary(reader, row),
      threat_type,
      severity,
      sample,
      last_contact_at: new Date(Math.round(last * 1000)).toISOString(),
    }
  })
}

/** What to deal with first. Without endpoint detail, each open incident stands alone. */
export async function readAttention(
  reader: Reader,
  labels: string[],
): Promise<Summary['attention']> {
  const standings = await readStandings(reader, labels)
  const machines = standings.filter(({ machine_id }) => machine_id).length
  const first = standings.sort(byRisk).slice(0, TOP_ROWS)
  return {
    machines: reader.seesEndpoints ? machines : null,
    first: first.length > 0 ? await describe(reader, first) : [],
  }
}
