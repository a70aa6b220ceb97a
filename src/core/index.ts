export { ApiError, isOutage, type ClientErrorCode } from './api/error.ts'
export { cacheLanguage, detectLanguage, type LanguageSources } from './i18n/detect.ts'
export { LANGUAGES, type Language } from './i18n/languages.ts'
export type { Message } from './i18n/message.ts'
export type { PartnerMessages } from './i18n/partner-messages.ts'
export { createGeolocation } from './loader/geolocation.ts'
export { createLoader, type Loader, type LoaderOptions, type LoaderState } from './loader/loader.ts'
export { createPagedList, type Page, type PagedList } from './loader/paged-list.ts'
export { formatBytes, formatNumber, formatPercentage } from './rules/number-formats.ts'
export {
  formatAge,
  formatDuration,
  formatMinutes,
  formatRelativeTime,
} from './rules/time-formats.ts'
export { validateIpOrCidr } from './rules/validation-address.ts'
export {
  validateEmail,
  validateHostname,
  validateInteger,
  validateLoginPassword,
  validatePassword,
  validatePasswordConfirmation,
  validateText,
  validateUrl,
} from './rules/validation.ts'
export { hideAiAlert, isAiAlertShown } from './session/assistant.ts'
export { systemClock, type Clock, type Environment } from './session/environment.ts'
export { followUser } from './session/follow-user.ts'
export { createIdleWatch, type IdleWatch } from './session/idle.ts'
export { createSession } from './session/session.ts'
export {
  leaveMspSession,
  signIn,
  signOut,
  type Credentials,
  type SignInOutcome,
} from './session/sign-in.ts'
export { resumeSession, signInWithToken } from './session/token-entry.ts'
export type * from './session/types.ts'
export type { LinkState } from './session/url-state.ts'
export {
  hideTutorial,
  impersonate,
  setAutopilotStatus,
  setCollectorApiKey,
  setKeepLogin,
  setLoggingOut,
  setSessionToken,
  setTimezone,
  setTwoFactor,
  stopImpersonating,
} from './session/user-updates.ts'
export { isAdmin, isCustomerManager, type SessionUser } from './session/user.ts'
export { getActivity } from './wire/activity.ts'
export { endpoint, type Endpoint } from './wire/endpoint.ts'
export { LONG_DATA_SOURCES, SHORT_DATA_SOURCES } from './wizard/data-source-options.ts'
export type { Company } from './wire/user.ts'
