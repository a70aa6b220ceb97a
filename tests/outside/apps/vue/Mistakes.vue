<script setup lang="ts">
import type {} from 'sonde-elements/vue'

// @ts-expect-error There is no such view.
document.createElement('sonde-login').view = 'elsewhere'
</script>

<template>
  <!-- @vue-expect-error There is no such layout. -->
  <sonde-login layout="wide" />
  <!-- @vue-expect-error Badges are a list. -->
  <sonde-notification-card :badges.prop="7" />
  <!-- @vue-expect-error The detail has no such field. -->
  <sonde-notification-card @sonde-action="(event) => event.detail.missing" />
</template>
