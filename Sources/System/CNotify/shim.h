#pragma once
#include <libnotify/notify.h>

// Swift cannot call variadic functions.
static inline int notify_notification_server_id(NotifyNotification *notification) {
  int id = 0;
  g_object_get(notification, "id", &id, NULL);
  return id;
}
