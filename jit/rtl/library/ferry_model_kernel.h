// One call of a generated model: it runs the lanes in the order of their times, and stands for ferry_dispatcher.sv and
// ferry_call.sv.
//
// Invariant: a lane may run ahead of the others, but uses the bus, forks or ends a thread only when none is behind it.
#pragma once

#include "ferry_model_lane.h"

// From a fork's dispatch to the thread's first pass.
#define START_CYCLES 2
// How often the VM hears of the cycles, so that it can end a call that is over its budget.
#define REPORTED_CYCLES 65536

typedef struct {
  unsigned engine_count;
  const EngineShape* engines;  // The main one is first.
  unsigned memory_count;
  unsigned quiet_cycles;  // As for ferry_call.
} KernelShape;

// What a cache has counted since the reset, for its epochs and for the port that reads ahead.
typedef struct {
  uint64_t cycles;
  uint64_t calls;
  uint64_t barriers;
} History;

typedef struct {
  Lane* lanes;
  unsigned turn;
  unsigned given;  // To the lane whose turn it is.
} Dispatcher;

typedef struct Kernel {
  const KernelShape* shape;
  Bus bus;
  Writer writer;
  Numbering numbering;
  History* history;
  Dispatcher* dispatchers;
  unsigned lane_count;
  Lane* lanes;
  uint64_t busy_threads;  // Without the main engine's.
  uint64_t stalled_at;    // Since when a fork has waited for room, or NEVER.
  bool main_waits;        // For a thread to end.
  uint64_t waits_from;
  bool is_done;
  uint64_t spent;
} Kernel;

static void spend_until(Kernel* kernel, uint64_t time) {
  if (time <= kernel->spent) return;
  ferry_spend(kernel->bus.model, time - kernel->spent);
  kernel->spent = time;
}

static void fault(Lane* lane, const char* reason) {
  spend_until(lane->kernel, lane->time);
  ferry_fail(lane->bus->model, reason);
}

static void make_cache(Lane* lane, Cache* cache, const CacheShape* shape) {
  FerryModel* model = lane->bus->model;
  const History* history = lane->kernel->history;
  cache->shape = shape;
  cache->memory = &lane->memories[shape->memory_index];
  cache->numbering = lane->numbering;
  cache->bus = lane->bus;
  cache->arbiters = lane->arbiters;
  cache->phase = CYCLES_AFTER_RESET + history->cycles;
  cache->sets = ferry_allocate(model, sizeof(Set) << shape->sets_log);
  cache->ports = ferry_allocate(model, shape->loads * sizeof(Port));
  cache->block = ferry_allocate(model, (size_t)1 << shape->block_cells_log << shape->memory->cell_bytes_log);
  invalidate(cache, history->calls + (shape->is_shared ? history->barriers : 0), 0);
  Writer* writer = &lane->kernel->writer;
  cache->buffer = (WriteBuffer){.writer = writer,
                                .shape = shape->memory,
                                .memory = cache->memory,
                                .arbiters = lane->arbiters,
                                .flushes_at = NEVER};
  WriteBuffer** last = &writer->buffers;
  while (*last != NULL) last = &(*last)->next;
  if (shape->is_written) *last = &cache->buffer;
}

static void make_lane(Lane* lane, const EngineShape* shape) {
  FerryModel* model = lane->bus->model;
  lane->shape = shape;
  lane->time = lane->serve_at = NEVER;
  lane->clock = 1;  // No slot has been taken at 0.
  lane->mask = shape->wheel_slots - 1;
  lane->wheel = ferry_allocate(model, shape->wheel_slots * sizeof(Slot));
  lane->threads = ferry_allocate(model, shape->threads * sizeof(Thread));
  lane->free_threads = UINT64_MAX >> (64 - shape->threads);
  uint64_t* values = ferry_allocate(model, sizeof(uint64_t) * shape->threads * shape->values);
  for (unsigned number = 0; number < shape->threads; number++) {
    lane->threads[number] = (Thread){.number = number, .values = values + number * shape->values};
  }
  lane->segments = ferry_allocate(model, shape->segment_count * sizeof(Segment));
  for (unsigned index = 0; index < shape->segment_count; index++) {
    lane->segments[index].taken = ferry_allocate(model, shape->wheel_slots * sizeof(uint64_t));
  }
  lane->caches = ferry_allocate(model, shape->cache_count * sizeof(Cache));
  for (unsigned index = 0; index < shape->cache_count; index++) {
    make_cache(lane, &lane->caches[index], &shape->caches[index]);
  }
}

static void make_lanes(Kernel* kernel, const uint64_t* inputs, uint64_t* totals) {
  const KernelShape* shape = kernel->shape;
  FerryModel* model = kernel->bus.model;
  Memory* memories = ferry_allocate(model, shape->memory_count * sizeof(Memory));
  for (unsigned index = 0; index < shape->memory_count; index++)
    memories[index] = (Memory){.model = model, .numbering = &kernel->numbering};
  unsigned most_arguments = 0;
  for (unsigned engine = 0; engine < shape->engine_count; engine++) {
    kernel->lane_count += shape->engines[engine].lanes;
    most_arguments = later_of(most_arguments, shape->engines[engine].arguments);
  }
  kernel->dispatchers = ferry_allocate(model, shape->engine_count * sizeof(Dispatcher));
  Lane* lane = kernel->lanes = ferry_allocate(model, kernel->lane_count * sizeof(Lane));
  for (unsigned engine = 0; engine < shape->engine_count; engine++) {
    kernel->dispatchers[engine].lanes = lane;
    for (unsigned number = 0; number < shape->engines[engine].lanes; number++, lane++) {
      *lane = (Lane){.kernel = kernel, .memories = memories, .bus = &kernel->bus, .inputs = inputs, .totals = totals};
      lane->numbering = &kernel->numbering;
      lane->arbiters = engine == 0 ? 1 : 2;
      make_lane(lane, &shape->engines[engine]);
      lane->uniforms = kernel->lanes->threads->values;
    }
  }
  kernel->lanes->most_arguments = most_arguments;
  kernel->lanes->forked = ferry_allocate(model, sizeof(uint64_t) * shape->engines->wheel_slots * most_arguments);
}

static bool await_thread(Kernel* kernel) {
  kernel->main_waits = true;
  kernel->waits_from = kernel->lanes->time;
  kernel->lanes->time = NEVER;
  return false;
}

// It tries one lane a cycle. Returns whether the thread has started.
static bool dispatch(Kernel* kernel, Slot* slot) {
  Lane* main = kernel->lanes;
  Dispatcher* dispatcher = &kernel->dispatchers[slot->forks];
  unsigned count = dispatcher->lanes->shape->lanes;
  if (kernel->stalled_at != NEVER) dispatcher->turn = (dispatcher->turn + main->time - kernel->stalled_at) % count;
  kernel->stalled_at = main->time;
  Lane* lane = &dispatcher->lanes[dispatcher->turn];
  if (!has_room(lane)) {
    dispatcher->given = 0;
    for (unsigned step = 1; step < count; step++) {
      if (!has_room(&dispatcher->lanes[(dispatcher->turn + step) % count])) continue;
      main->time++;
      return false;
    }
    return await_thread(kernel);
  }
  start_thread(lane, &main->forked[(slot - main->wheel) * main->most_arguments], main->time + START_CYCLES);
  kernel->busy_threads++;
  kernel->stalled_at = NEVER;
  if (++dispatcher->given == lane->shape->chunk) {
    dispatcher->given = 0;
    dispatcher->turn = dispatcher->turn + 1 < count ? dispatcher->turn + 1 : 0;
  }
  slot->forks = 0;
  return true;
}

// Returns when every write has arrived and every fill has ended.
static uint64_t flush_caches(Kernel* kernel, uint64_t now) {
  Writer* writer = &kernel->writer;
  for (WriteBuffer* buffer = writer->buffers; buffer != NULL; buffer = buffer->next) begin_flush(buffer, now);
  while (writer->time != NEVER) run_writer(writer);
  uint64_t quiet_at = now;
  for (Lane* lane = kernel->lanes; lane != kernel->lanes + kernel->lane_count; lane++) {
    for (Cache* cache = lane->caches; cache != lane->caches + lane->shape->cache_count; cache++) {
      quiet_at = later_of(quiet_at, later_of(cache->buffer.written_at + 1, cache->filled_at) + lane->arbiters - 1);
    }
  }
  return quiet_at;
}

static void pass_barrier(Kernel* kernel) {
  Lane* main = kernel->lanes;
  main->time = flush_caches(kernel, main->time + 1) + kernel->shape->quiet_cycles + 2;
  History* history = kernel->history;
  for (Lane* lane = main; lane != main + kernel->lane_count; lane++) {
    lane->turn = 0;
    for (unsigned index = 0; index < lane->shape->segment_count; index++) lane->segments[index].turn = 0;
    for (Cache* cache = lane->caches; cache != lane->caches + lane->shape->cache_count; cache++) {
      if (cache->shape->is_shared) invalidate(cache, history->calls + history->barriers, main->time);
    }
  }
  history->barriers++;
  for (unsigned engine = 0; engine < kernel->shape->engine_count; engine++) {
    kernel->dispatchers[engine].turn = kernel->dispatchers[engine].given = 0;
  }
}

// Returns whether the main engine can run its cycle.
static bool serve_main(Kernel* kernel, Slot* slot) {
  Lane* main = kernel->lanes;
  if (slot->forks != 0 && !dispatch(kernel, slot)) return false;
  Thread* thread = slot->threads;
  if (thread == NULL) return true;
  if (thread->segment == NO_SEGMENT) {
    kernel->is_done = true;
    return false;
  }
  const SegmentShape* shape = &main->shape->segments[thread->segment];
  if (shape->pass != NULL) return true;
  if (kernel->busy_threads != 0) return await_thread(kernel);
  pass_barrier(kernel);
  slot->threads = NULL;
  leave_segment(main, thread, shape, false);
  return true;
}

// Returns whether the lane has threads left.
static bool end_threads(Kernel* kernel, Lane* lane, Slot* slot) {
  for (Thread **link = &slot->threads, *thread; (thread = *link) != NULL;) {
    if (thread->segment != NO_SEGMENT) {
      link = &thread->next;
      continue;
    }
    *link = thread->next;
    lane->free_threads |= UINT64_C(1) << thread->number;
    lane->busy_threads--;
    kernel->busy_threads--;
  }
  slot->is_shared = false;
  if (kernel->main_waits && (kernel->stalled_at != NEVER || kernel->busy_threads == 0)) {
    kernel->main_waits = false;
    kernel->lanes->time = later_of(lane->time, kernel->waits_from);
  }
  if (lane->busy_threads == 0) lane->time = NEVER;
  return lane->busy_threads != 0;
}

// A lane with room must not pass the cycle in which the main engine could give it a thread.
static inline uint64_t limit_of(const Kernel* kernel, const Lane* lane, uint64_t now) {
  bool may_get_thread = lane != kernel->lanes && has_room(lane);
  return earlier_of(now + REPORTED_CYCLES, may_get_thread ? kernel->lanes->time + START_CYCLES : NEVER);
}

static void run_lane(Kernel* kernel, Lane* lane, uint64_t now) {
  for (uint64_t limit = limit_of(kernel, lane, now); lane->time < limit;) {
    Slot* slot = slot_after(lane, 0);
    if (slot->accesses != NULL) take_accesses(lane, slot);
    bool needs_bus = lane->time >= lane->serve_at;
    if (__builtin_expect(needs_bus | slot->is_shared, 0)) {
      if (lane->time > now) return;
      // A thread ends even if its lane stalls. The last one waits, or a barrier could pass before its store.
      if (slot->is_shared && lane->busy_threads > 1) end_threads(kernel, lane, slot);
      if (needs_bus && !serve_accesses(lane)) return;
      if (slot->is_shared && !(lane == kernel->lanes ? serve_main(kernel, slot) : end_threads(kernel, lane, slot))) {
        return;
      }
      slot->is_shared = false;
      limit = limit_of(kernel, lane, now);
    }
    run_cycle(lane, slot);
  }
}

// The host has given out the handles up to `last_handle`. Returns the main engine's values.
static const uint64_t* run_kernel(FerryModel* model, const KernelShape* shape, const uint64_t* inputs,
                                  uint64_t last_handle, uint64_t* totals) {
  Kernel kernel = {.shape = shape, .bus = {.model = model}, .stalled_at = NEVER};
  kernel.writer = (Writer){.bus = &kernel.bus, .time = NEVER};
  kernel.history = ferry_keep(model, sizeof(History));
  for (uint64_t handle = 1; handle <= last_handle; handle++) give_number(model, &kernel.numbering, handle);
  make_lanes(&kernel, inputs, totals);
  kernel.history->calls++;
  Lane* end = kernel.lanes + kernel.lane_count;
  start_thread(kernel.lanes, NULL, START_CYCLES);
  while (!kernel.is_done) {
    uint64_t now = kernel.writer.time;
    for (const Lane* lane = kernel.lanes; lane != end; lane++) now = earlier_of(now, lane->time);
    if (now >= kernel.spent + REPORTED_CYCLES) spend_until(&kernel, now);
    if (kernel.writer.time == now) run_writer(&kernel.writer);
    // The main engine comes last, so that it sees the threads that end in this cycle.
    for (Lane* lane = kernel.lanes + 1; lane != end; lane++) {
      if (lane->time == now) run_lane(&kernel, lane, now);
    }
    if (kernel.lanes->time == now) run_lane(&kernel, kernel.lanes, now);
  }
  spend_until(&kernel, kernel.lanes->time + 1);
  kernel.history->cycles += kernel.spent + 1;  // The VM leaves a cycle between two calls.
  return kernel.lanes->threads->values;
}
