// The peer of a read fault and of a channel: a small request and its reply over a plain TCP connection on loopback,
// between two processes. A side that waits can sleep in recv, spin on recv, or poll. That is how Mesh::wait spins,
// which has several sockets to watch: seven tries of recv, and then one of epoll_wait.
//
// Arguments: REPLY_BYTES ASKER_WAITS ASKING_CORE ANSWERING_CORE [ANSWERER_WAITS], where a way to wait is sleep (the
// default), spin or poll. Prints the median.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { kRequestBytes = 8, kTrips = 10000 };

static void require(int holds, const char* what) {
  if (holds) return;
  perror(what);
  exit(1);
}

static int receiveFlags;
static int poller = -1;

static void prepare(int connection, const char* core, const char* waits) {
  if (strcmp(waits, "sleep") != 0) receiveFlags = MSG_DONTWAIT;
  if (strcmp(waits, "poll") == 0) {
    struct epoll_event event = {.events = EPOLLIN};
    poller = epoll_create1(0);
    require(epoll_ctl(poller, EPOLL_CTL_ADD, connection, &event) == 0, "epoll");
  }
  int on = 1;
  require(setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0, "connect");
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(atoi(core), &cores);
  require(sched_setaffinity(0, sizeof cores, &cores) == 0, "pin");
}

static int receive(int connection, char* bytes, ssize_t size) {
  for (ssize_t done = 0, tries = 0; done < size; tries++) {
    struct epoll_event event;
    if (poller >= 0 && tries % 8 == 0 && epoll_wait(poller, &event, 1, 0) != 1) continue;
    ssize_t count = recv(connection, bytes + done, size - done, receiveFlags);
    if (count == 0) return 0;
    if (count > 0) done += count;
  }
  return 1;
}

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

static int compare(const void* left, const void* right) {
  return (*(const long*)left > *(const long*)right) - (*(const long*)left < *(const long*)right);
}

int main(int argc, char** argv) {
  require(argc == 5 || argc == 6, "arguments");
  ssize_t replyBytes = atol(argv[1]);
  char* bytes = calloc(replyBytes + kRequestBytes, 1);
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  int listener = socket(AF_INET, SOCK_STREAM, 0);
  require(bind(listener, &address, size) == 0 && listen(listener, 1) == 0, "listen");
  require(getsockname(listener, &address, &size) == 0, "getsockname");

  if (fork() == 0) {
    int connection = accept(listener, NULL, NULL);
    prepare(connection, argv[4], argc == 6 ? argv[5] : "sleep");
    while (receive(connection, bytes, kRequestBytes)) send(connection, bytes, replyBytes, 0);
    return 0;
  }

  int connection = socket(AF_INET, SOCK_STREAM, 0);
  require(connect(connection, &address, size) == 0, "connect");
  prepare(connection, argv[3], argv[2]);
  static long nanos[kTrips];
  for (int trip = 0; trip < kTrips; trip++) {
    long start = now();
    send(connection, bytes, kRequestBytes, 0);
    require(receive(connection, bytes, replyBytes), "recv");
    nanos[trip] = now() - start;
  }
  close(connection);
  wait(NULL);
  qsort(nanos, kTrips, sizeof *nanos, compare);
  printf("nanoseconds %ld\n", nanos[kTrips / 2]);
}
