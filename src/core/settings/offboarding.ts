import { createLoader, type LoadContext, type Loader } from '../runtime/loader/loader.ts'
import type { Session } from '../runtime/session/types.ts'
import {
  dismissOffboarding,
  listOffboardings,
  previewMemberOffboarding,
  previewProviderOffboarding,
  previewRelease,
  type Offboarding,
  type OffboardingPreview,
} from '../../contract/api/offboarding.ts'

/** A way to lose access, and the id of the user or company that it concerns. */
export interface Departure {
  by: 'removal' | 'demotion' | 'ending-supervision' | 'release'
  id: number
}

function preview({ call }: LoadContext, { by, id }: Departure): Promise<OffboardingPreview> {
  if (by === 'release') return call(previewRelease, { params: { customer: id } })
  if (by === 'ending-supervision')
    return call(previewProviderOffboarding, { params: { provider: id } })
  return call(previewMemberOffboarding, {
    params: { id },
    query: by === 'demotion' ? { role: 'user' } : {},
  })
}

export function createOffboardingPreview(
  session: Session,
  departure: Departure,
): Loader<OffboardingPreview> {
  return createLoader(session, { load: (context) => preview(context, departure) })
}

export interface Offboardings extends Loader<Offboarding[]> {
  /** Rejects with an `ApiError`. */
  dismiss(id: number): Promise<void>
}

export function createOffboardings(session: Session): Offboardings {
  const loader = createLoader(session, {
    topics: ['company'],
    load: async ({ call }) => (await call(listOffboardings)).offboardings,
  })
  return {
    ...loader,
    dismiss: (id) => session.call(dismissOffboarding, { params: { id } }).then(loader.reload),
  }
}
