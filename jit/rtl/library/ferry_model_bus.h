// When the bursts of a generated model end. The VM times each as it does the RTL's, and this adds the AXI4 port.
//
// Invariant: bursts are asked for in the order of their cycles, since the VM queues each behind those before it.
#pragma once

#include <ferry/model.h>

#define NEVER (UINT64_MAX / 2)
// Of the VM's side of the port, in each direction.
#define MOST_OUTSTANDING 64

// It takes one request a cycle, and answers in order with one beat a cycle.
typedef struct {
  uint64_t requests;
  uint64_t accepted_at;
  uint64_t answered_at[MOST_OUTSTANDING];  // By the number of the request.
} Channel;

typedef struct {
  FerryModel* model;
  Channel reads;
  Channel writes;
} Bus;

static inline uint64_t later_of(uint64_t a, uint64_t b) { return a > b ? a : b; }
static inline uint64_t earlier_of(uint64_t a, uint64_t b) { return a < b ? a : b; }

static inline uint64_t room_at(const Channel* channel) {
  return later_of(channel->accepted_at, channel->answered_at[channel->requests % MOST_OUTSTANDING]) + 1;
}

static uint64_t accept_request(Channel* channel, uint64_t cycle) {
  return channel->accepted_at = later_of(cycle, room_at(channel));
}

static uint64_t answer_request(Channel* channel, uint64_t wait, unsigned beats) {
  uint64_t previous = channel->answered_at[(channel->requests - 1) % MOST_OUTSTANDING];
  uint64_t last = later_of(channel->accepted_at + later_of(wait, beats), previous + beats);
  return channel->answered_at[channel->requests++ % MOST_OUTSTANDING] = last;
}

// Both return the cycle in which the last of the reply leaves ferry_axi_port.
static uint64_t bus_read(Bus* bus, FerryBurst burst, unsigned beats, void* data) {
  burst.cycle = accept_request(&bus->reads, burst.cycle);
  return answer_request(&bus->reads, ferry_read_burst(bus->model, burst, data), beats) + 1;
}

static uint64_t bus_write(Bus* bus, FerryBurst burst, const void* data, const uint8_t* strobes) {
  burst.cycle = accept_request(&bus->writes, burst.cycle);
  return answer_request(&bus->writes, ferry_write_burst(bus->model, burst, data, strobes), 1) + 1;
}
