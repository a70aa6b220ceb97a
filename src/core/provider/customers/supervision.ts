import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import type { Session } from '../../runtime/session/types.ts'
import {
  acceptSupervision,
  declineSupervision,
  endSupervision,
  getSupervision,
  type Supervision,
} from '../../../contract/api/supervision.ts'

/** Each action rejects with an `ApiError`. */
export interface SupervisionControl extends Loader<Supervision> {
  accept(requestId: number): Promise<void>
  decline(requestId: number): Promise<void>
  end(providerId: number): Promise<void>
}

export function createSupervision(session: Session): SupervisionControl {
  const loader = createLoader(session, {
    topics: ['company'],
    load: ({ call }) => call(getSupervision),
  })

  async function change(sent: Promise<unknown>): Promise<void> {
    await sent
    loader.reload()
  }

  return {
    ...loader,
    accept: (id) => change(session.call(acceptSupervision, { params: { id } })),
    decline: (id) => change(session.call(declineSupervision, { params: { id } })),
    end: (id) => change(session.call(endSupervision, { params: { provider: id } })),
  }
}
