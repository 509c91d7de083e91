#pragma once
#include <fcntl.h>
#include <unistd.h>
#include <gio/gio.h>
#include <glib-unix.h>
#include <linux/memfd.h>
#include <linux/rtnetlink.h>
#include <malloc.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>

// Swift can use neither variadic functions nor the G_CALLBACK cast.

typedef void (*file_change_callback)(GFileMonitor *, GFile *, GFile *, GFileMonitorEvent, gpointer);

static inline gulong g_file_monitor_on_change(
    GFileMonitor *monitor, file_change_callback callback, gpointer context) {
  return g_signal_connect(monitor, "changed", G_CALLBACK(callback), context);
}

static inline gulong g_dbus_connection_on_close(
    GDBusConnection *connection, void (*callback)(gpointer), gpointer context, GClosureNotify release) {
  return g_signal_connect_data(connection, "closed", G_CALLBACK(callback), context, release, G_CONNECT_SWAPPED);
}

// Runs between fork and exec, where Swift's runtime must not.
static inline void detach_child(gpointer unused) {
  setsid();
  signal(SIGPIPE, SIG_DFL);
  signal(SIGXFSZ, SIG_DFL);
}

// glibc declares memfd_create only under _GNU_SOURCE.
static inline int memory_file(void) { return (int)syscall(SYS_memfd_create, "newsbell", MFD_CLOEXEC); }

// glibc's socket flags are an enum that Swift finds or not by the order in which modules were built.
static inline int private_socket(int family, int protocol) { return socket(family, SOCK_STREAM | SOCK_CLOEXEC, protocol); }

// Since 2.88 GLib marks its flag enums, and Swift then gives their constants other names.
static const GIOCondition io_readable = G_IO_IN, io_writable = G_IO_OUT, io_failed = G_IO_ERR, io_hung_up = G_IO_HUP;
static const GDBusCallFlags dbus_call_starting = G_DBUS_CALL_FLAGS_NONE, dbus_call_only = G_DBUS_CALL_FLAGS_NO_AUTO_START;
static const GDBusSignalFlags dbus_signal_plain = G_DBUS_SIGNAL_FLAGS_NONE;
static const GBusNameOwnerFlags bus_name_plain = G_BUS_NAME_OWNER_FLAGS_NONE;
static const GFileMonitorFlags file_monitor_plain = G_FILE_MONITOR_NONE;
static inline GSpawnFlags spawn_flags(_Bool keeps_output, _Bool is_silent) {
  return G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | (is_silent ? G_SPAWN_STDERR_TO_DEV_NULL : 0) |
         (keeps_output ? G_SPAWN_STDERR_TO_DEV_NULL : G_SPAWN_STDOUT_TO_DEV_NULL);
}

// A socket that becomes readable when a route changes, or -1.
static inline int route_socket(void) {
  struct sockaddr_nl groups = {.nl_family = AF_NETLINK, .nl_groups = RTMGRP_IPV4_ROUTE | RTMGRP_IPV6_ROUTE};
  int descriptor = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_ROUTE);
  if (descriptor < 0 || bind(descriptor, (struct sockaddr *)&groups, sizeof groups) == 0) return descriptor;
  close(descriptor);
  return -1;
}

// glibc declares renameat2 only under _GNU_SOURCE, and Swift cannot call syscall. 2 is RENAME_EXCHANGE.
static inline long swap_files(const char *first, const char *second) {
  return syscall(SYS_renameat2, AT_FDCWD, first, AT_FDCWD, second, 2);
}
