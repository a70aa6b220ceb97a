import { createApp, type Component } from 'vue'

export function mount(page: Component, api: string) {
  createApp(page, { api }).mount('#app')
}
