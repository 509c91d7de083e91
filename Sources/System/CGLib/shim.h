#pragma once
#include <gio/gio.h>
#include <glib-unix.h>
#include <linux/memfd.h>
#include <malloc.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>

// Swift can use neither variadic functions nor the G_CALLBACK cast.

typedef void (*file_change_callback)(GFileMonitor *, GFile *, GFile *, GFileMonitorEvent, gpointer);

static inline gulong g_file_monitor_on_change(
    GFileMonitor *monitor, file_change_callback callback, gpointer context) {
  return g_signal_connect(monitor, "changed", G_CALLBACK(callback), context);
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
