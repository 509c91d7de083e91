#pragma once
#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <unistd.h>

// A socket that listens on 127.0.0.1, or -1. A port of 0 becomes the one that the system chose.
static inline int loopback_listener(uint16_t *port) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), yes = 1;
  if (descriptor < 0) return -1;
  setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  if (bind(descriptor, (struct sockaddr *)&address, size) || listen(descriptor, SOMAXCONN) ||
      getsockname(descriptor, (struct sockaddr *)&address, &size)) {
    int cause = errno;
    close(descriptor);
    errno = cause;
    return -1;
  }
  *port = ntohs(address.sin_port);
  return descriptor;
}

// Makes a socket that was handed over fit for the server. Returns its port, or 0 unless it listens on 127.0.0.1.
static inline uint16_t adopt_listener(int descriptor) {
  struct sockaddr_in address = {0};
  socklen_t size = sizeof address;
  if (getsockname(descriptor, (struct sockaddr *)&address, &size) || address.sin_family != AF_INET ||
      address.sin_addr.s_addr != htonl(INADDR_LOOPBACK) || fcntl(descriptor, F_SETFL, O_NONBLOCK))
    return 0;
  return ntohs(address.sin_port);
}

// Swift can use neither variadic functions nor these unions.
static inline struct MHD_Daemon *web_start(
    int listener, unsigned connections, size_t header_bytes, unsigned idle_seconds, MHD_AccessHandlerCallback on_request,
    MHD_NotifyConnectionCallback on_connection, void *context) {
  return MHD_start_daemon(
      MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_request, context, MHD_OPTION_LISTEN_SOCKET, listener,
      MHD_OPTION_CONNECTION_LIMIT, connections, MHD_OPTION_CONNECTION_MEMORY_LIMIT, header_bytes,
      MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds, MHD_OPTION_NOTIFY_CONNECTION, on_connection, context, MHD_OPTION_END);
}
static inline int web_descriptor(struct MHD_Daemon *daemon) {
  return MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}
static inline void web_hang_up(struct MHD_Connection *connection) {
  shutdown(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd, SHUT_RDWR);
}
static inline int web_ends(struct MHD_Connection *connection, struct sockaddr_in *client, struct sockaddr_in *server) {
  int descriptor = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
  socklen_t size = sizeof *client;
  return getpeername(descriptor, (struct sockaddr *)client, &size) || getsockname(descriptor, (struct sockaddr *)server, &size);
}

// Swift names these by attributes that only some versions of the header have.
static const enum MHD_Result web_yes = MHD_YES, web_no = MHD_NO;
static const enum MHD_ValueKind web_headers = MHD_HEADER_KIND, web_cookies = MHD_COOKIE_KIND, web_query = MHD_GET_ARGUMENT_KIND;
static const enum MHD_ConnectionNotificationCode web_connected = MHD_CONNECTION_NOTIFY_STARTED;
static const enum MHD_ResponseMemoryMode web_copy = MHD_RESPMEM_MUST_COPY;
