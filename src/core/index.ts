export { ApiError, isOutage, type ClientErrorCode } from './runtime/client/error.ts'
export { cacheLanguage, detectLanguage, type LanguageSources } from './runtime/i18n/detect.ts'
export { LANGUAGES, type Language } from '../contract/i18n/languages.ts'
export { msg, type Message } from '../contract/i18n/message.ts'
export type { PartnerMessages } from './runtime/i18n/partner-messages.ts'
export { createGeolocation } from './runtime/loader/geolocation.ts'
export {
  createLoader,
  type Loader,
  type LoaderOptions,
  type LoaderState,
} from './runtime/loader/loader.ts'
export { createPagedList, type Page, type PagedList } from './runtime/loader/paged-list.ts'
export { formatBytes, formatNumber, formatPercentage } from './format/number-formats.ts'
export {
  formatAge,
  formatDuration,
  formatMinutes,
  formatRelativeTime,
} from './format/time-formats.ts'
export { validateIpOrCidr } from '../contract/rules/validation-address.ts'
export {
  validateEmail,
  validateHostname,
  validateInteger,
  validateLoginPassword,
  validatePassword,
  validatePasswordConfirmation,
  validateText,
  validateUrl,
} from '../contract/rules/validation.ts'
export { hideAiAlert, isAiAlertShown } from './runtime/session/assistant.ts'
export { systemClock, type Clock, type Environment } from './runtime/environment/environment.ts'
export { followUser } from './runtime/live/follow-user.ts'
export { createIdleWatch, type IdleWatch } from './runtime/session/idle.ts'
export { createSession } from './runtime/session/session.ts'
export {
  leaveMspSession,
  signIn,
  signOut,
  type Credentials,
  type SignInOutcome,
} from './runtime/session/sign-in.ts'
export { resumeSession, signInWithToken } from './runtime/session/token-entry.ts'
export type * from './runtime/session/types.ts'
export type { LinkState } from './runtime/session/url-state.ts'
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
} from './runtime/session/user-updates.ts'
export {
  hasCustomers,
  isAdmin,
  isCustomerManager,
  type SessionUser,
} from './runtime/session/user.ts'
export { getActivity } from '../contract/api/activity.ts'
export { getCompany } from '../contract/api/company-settings.ts'
export { endpoint, type Endpoint } from '../contract/api/endpoint.ts'
export { LONG_DATA_SOURCES, SHORT_DATA_SOURCES } from './collectors/wizard/data-source-options.ts'
export type { Company } from '../contract/api/user.ts'
export type { Provider } from '../contract/api/provider.ts'
export { createProviderStore } from './runtime/loader/provider.ts'
export type { Brand } from '../contract/api/brand.ts'
export { brandOf } from './theme/brand.ts'
export { enterFromMarketplace } from './account/marketplace/aws-login.ts'
export { hasPendingPurchase } from './account/marketplace/pending.ts'
export { declareTokens } from './theme/tokens.ts'
export { readAccountLanguage, saveAccountLanguage } from './settings/account-language.ts'
