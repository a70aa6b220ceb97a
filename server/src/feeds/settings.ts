import { settingGroup, urlSetting } from '../settings/setting.ts'

export const feedSettings = settingGroup({ mirror: urlSetting('SONDE_FEED_MIRROR') })
