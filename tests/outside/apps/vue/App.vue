<script setup lang="ts">
import type {} from 'sonde-elements/vue'
import { ref } from 'vue'

defineProps<{ api: string }>()
const heard = ref('nothing')
</script>

<template>
  <sonde-session :api-base="api" @sonde-signed-in="(event) => (heard = event.detail.user.email)">
    <sonde-login layout="card" />
    <sonde-notification-card
      notification-id="card-7"
      heading="From the app"
      button="Acknowledge"
      :badges.prop="[{ label: `Badge for ${heard}`, tone: 'info' }]"
      @sonde-action="(event) => (heard = event.detail.id)"
    />
  </sonde-session>
</template>
