import { array, integer, literal, string, type, union, type Infer } from 'superstruct'
import { text } from './shapes.ts'

export const LIVE_PATH = '/live'

/**
 * What changed. A message carries no data: the page asks again, so a missed one loses nothing.
 * `queue` stands for the incidents of any company that the caller can reach.
 */
export type Topic =
  | 'activity'
  | 'audit'
  | 'collectors'
  | 'company'
  | 'incidents'
  | 'intel'
  | 'labels'
  | 'notifications'
  | 'queue'
  | 'spambox'
  | 'uploads'
  | 'users'
  | 'webhooks'

/** Subscribing again with the same id replaces the subscription, as after a token refresh. */
export const liveRequest = union([
  type({ type: literal('subscribe'), id: integer(), token: text(4096), company: text(36) }),
  type({ type: literal('unsubscribe'), id: integer() }),
])

export const liveReply = union([
  type({ type: literal('subscribed'), id: integer() }),
  type({ type: literal('changed'), id: integer(), topics: array(string()) }),
  // The token was refused, has lapsed, or its session has ended.
  type({ type: literal('ended'), id: integer() }),
])

export type LiveRequest = Infer<typeof liveRequest>
export type LiveReply = Infer<typeof liveReply>
