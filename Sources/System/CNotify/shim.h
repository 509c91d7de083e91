#pragma once
#include <libnotify/notify.h>

// Swift cannot call variadic functions.
static inline int notify_notification_server_id(NotifyNotification *notification) {
  int id = 0;
  g_object_get(notification, "id", &id, NULL);
  return id;
}

// Since 0.8.4 a notification's icon is sent as its picture, and the program's icon is another property.
static inline void notify_notification_set_own_icon(NotifyNotification *notification, const char *icon) {
  gboolean is_new = g_object_class_find_property(G_OBJECT_GET_CLASS(notification), "app-icon") != NULL;
  g_object_set(notification, is_new ? "app-icon" : "icon-name", icon, NULL);
}
