// The timing of one lane, or of the main engine: ferry_sequencer.sv, ferry_threads.sv and the lane's stalls.
//
// A *pass* is one thread's way through straight code, or one iteration of its loop. Generated code computes all of a
// pass in the cycle in which it enters its pipeline. What the pass does later goes on a wheel with a slot for each
// cycle: an access that may stall, a fork, and the thread's next pass.
//
// Invariant: `clock` counts the cycles in which the lane has run, and `time` all cycles. So a stall moves only `time`,
// and everything on the wheel waits with it.
#pragma once

#include "ferry_model_cache.h"

#define NO_SEGMENT (-1)

typedef struct Lane Lane;

typedef enum { LOAD, PREFETCH, STORE, ALLOCATION } AccessKind;

// One that is on its way to its stage, or that stalls its lane there.
typedef struct Access {
  struct Access* next;
  Cache* cache;
  AccessKind kind;
  unsigned port;
  bool may_fill;
  Place place;
} Access;

typedef struct Thread {
  struct Thread* next;
  unsigned number;
  int segment;
  bool is_first;     // It has come from the segment's first predecessor.
  bool is_inside;    // It is in a loop, where it keeps its turn.
  uint64_t* values;  // Its arguments, its variables, and what one iteration hands to the next.
} Thread;

typedef struct {
  // Returns whether the loop repeats, or whether the thread goes to the alternative. Null for a barrier.
  bool (*pass)(Lane* lane, uint64_t* values, bool is_first);
  unsigned depth;
  unsigned interval;
  unsigned exit;
  unsigned skew;
  int next;
  int alternative;
  bool is_first_of_next;
  bool is_first_of_alternative;
} SegmentShape;

typedef struct {
  unsigned lanes;
  unsigned chunk;
  unsigned threads;
  bool is_in_turn;
  unsigned values;
  unsigned arguments;
  unsigned wheel_slots;  // A power of two.
  unsigned segment_count;
  const SegmentShape* segments;
  unsigned cache_count;
  const CacheShape* caches;
} EngineShape;

typedef struct {
  uint64_t waiting;  // A bit for each thread.
  unsigned turn;
  uint64_t paced_until;
  uint64_t* taken;  // For each slot of the wheel, the last clock at which an iteration has claimed it.
} Segment;

typedef struct {
  Thread* threads;
  Access* accesses;
  unsigned forks;  // The engine that gets a thread, or 0.
  bool is_shared;  // What happens here concerns other lanes.
} Slot;

struct Lane {
  const EngineShape* shape;
  struct Kernel* kernel;
  Memory* memories;
  Numbering* numbering;
  Bus* bus;
  const uint64_t* inputs;
  const uint64_t* uniforms;  // The main engine's values.
  uint64_t* totals;
  unsigned arbiters;

  uint64_t time;
  uint64_t clock;
  uint64_t mask;
  Slot* wheel;
  uint64_t* forked;  // For each slot, the arguments of its fork.
  unsigned most_arguments;

  Thread* threads;
  uint64_t free_threads;
  unsigned busy_threads;
  unsigned running;  // The thread whose pass is being computed.
  unsigned turn;
  Segment* segments;
  unsigned first_awaited;  // No segment outside these two has a waiting thread.
  unsigned end_awaited;

  Cache* caches;
  Access* stalling;
  Access* spare_accesses;
  bool stalls;
  uint64_t held_until;
  uint64_t serve_at;  // When a cache next needs attention.
};

static inline Slot* slot_after(Lane* lane, uint64_t cycles) {
  return &lane->wheel[(lane->clock + cycles) & lane->mask];
}

static inline void send_thread(Lane* lane, Thread* thread, uint64_t cycles) {
  Slot* slot = slot_after(lane, cycles);
  thread->next = slot->threads;
  slot->threads = thread;
}

OUT_OF_LINE void send_access(Lane* lane, unsigned cycles, Cache* cache, AccessKind kind, unsigned port, Place place,
                             bool may_fill) {
  Access* access = lane->spare_accesses;
  if (access == NULL) access = ferry_allocate(lane->bus->model, sizeof(Access));
  lane->spare_accesses = access->next;
  Slot* slot = slot_after(lane, cycles);
  *access = (Access){slot->accesses, cache, kind, port, may_fill, place};
  slot->accesses = access;
  if (may_fill) cache->coming_fills++;
}

// --- What a pass calls. ---

// One that begins no fill needs no place on the wheel, unless another fill may take its block before it gets there.
ALWAYS_INLINE void look_up(Lane* lane, Cache* cache, const CacheShape* shape, AccessKind kind, unsigned port,
                           unsigned stage, Place place) {
  uint64_t now = lane->time;
  bool may_fill =
      !hits(cache, shape, place, now) || ahead_cycle(cache, shape, port, place, now) <= now + stage + 2 + AHEAD_CYCLES;
  bool may_lose_block = cache->coming_fills != 0 || (shape->prefetches && now < cache->filled_at) ||
                        (shape->walks && lane->serve_at != NEVER);
  if (__builtin_expect(may_fill || may_lose_block, 0)) {
    send_access(lane, stage + 2, cache, kind, port, place, may_fill);
  } else if (shape->directions[port] != 0) {
    cache->ports[port].recent[0].place = place;
  }
}

ALWAYS_INLINE uint64_t load(Lane* lane, const CacheShape* shapes, unsigned number, unsigned port, unsigned stage,
                            uint64_t handle, uint64_t index) {
  const CacheShape* shape = &shapes[number];
  Cache* cache = &lane->caches[number];
  Place place = {handle, shape->memory->is_array ? index : 0, lane->running};
  uint64_t value = read_cell(cache->memory, shape->memory, handle, place.index, shape->block_cells_log);
  look_up(lane, cache, shape, LOAD, port, stage, place);
  return value;
}

ALWAYS_INLINE void prefetch(Lane* lane, const CacheShape* shapes, unsigned number, unsigned port, unsigned stage,
                            uint64_t handle, uint64_t index) {
  const CacheShape* shape = &shapes[number];
  Cache* cache = &lane->caches[number];
  Place place = {handle, shape->memory->is_array ? index : 0};
  find_cell(cache->memory, shape->memory, handle, place.index);
  look_up(lane, cache, shape, PREFETCH, port, stage, place);
}

ALWAYS_INLINE void store(Lane* lane, const CacheShape* shapes, unsigned number, unsigned stage, uint64_t handle,
                         uint64_t index, uint64_t value) {
  const MemoryShape* memory = shapes[number].memory;
  Cache* cache = &lane->caches[number];
  Place place = {handle, memory->is_array ? index : 0};
  write_cell(cache->memory, memory, handle, place.index, value);
  send_access(lane, stage + 1, cache, STORE, 0, place, false);
}

// The operands are those of ferry_allocator.
OUT_OF_LINE uint64_t allocate(Lane* lane, unsigned stage, FerryAddress address, uint64_t length, uint64_t rows) {
  FerryAddress array;
  read_untimed(lane->bus->model, address | rows << 34 | length << 6, &array, sizeof array);
  send_access(lane, stage + 2, NULL, ALLOCATION, 0, (Place){array >> FERRY_OFFSET_BITS, 0}, false);
  return array >> FERRY_OFFSET_BITS;
}

// Returns where the new thread's arguments go.
static inline uint64_t* fork_thread(Lane* lane, unsigned stage, unsigned engine) {
  Slot* slot = slot_after(lane, stage + 1);
  slot->forks = engine;
  slot->is_shared = true;
  return &lane->forked[(slot - lane->wheel) * lane->most_arguments];
}

OUT_OF_LINE __attribute__((noreturn)) void fault(Lane* lane, const char* reason);

// --- Stalls. ---

static inline void retire(Lane* lane, Access* access) {
  access->next = lane->spare_accesses;
  lane->spare_accesses = access;
}

static inline bool is_read(const Access* access) { return access->kind == LOAD || access->kind == PREFETCH; }

static inline bool misses(const Access* access, uint64_t now) {
  const Cache* cache = access->cache;
  return access->kind == LOAD ? !hits(cache, cache->shape, access->place, now)
                              : needs_prefetch(cache, access->place, now);
}

// Does what needs neither the bus nor a wait. The rest is left in `stalling`, with the lowest port first.
static void take_accesses(Lane* lane, Slot* slot) {
  uint64_t now = lane->time;
  for (Access *access = slot->accesses, *next; access != NULL; access = next) {
    next = access->next;
    Cache* cache = access->cache;
    Place place = access->place;
    bool is_done = false;
    if (is_read(access)) {
      cache->coming_fills -= access->may_fill;
      is_done = !misses(access, now) || was_just_evicted(cache, place, now);
      if (cache->shape->directions[access->port] != 0) {
        note_load(&cache->ports[access->port], place, now);
        uint64_t ahead_at = ahead_cycle(cache, cache->shape, access->port, place, now + AHEAD_CYCLES);
        lane->serve_at = earlier_of(lane->serve_at, ahead_at);
      }
    } else if (access->kind == STORE && store_cycle(cache, place, now) == now && !closes_line(&cache->buffer, place)) {
      commit_store(cache, place, now);
      is_done = true;
    }
    if (is_done) {
      retire(lane, access);
      continue;
    }
    Access** link = &lane->stalling;
    while (*link != NULL && (*link)->port < access->port) link = &(*link)->next;
    access->next = *link;
    *link = access;
    lane->serve_at = now;
  }
  slot->accesses = NULL;
}

// The array was made with its pass. Reading its length takes as long as making it does.
static uint64_t time_allocation(Lane* lane, uint64_t handle) {
  uint64_t length;
  give_number(lane->bus->model, lane->numbering, handle);
  FerryAddress address = handle << FERRY_OFFSET_BITS | FERRY_LENGTH_OFFSET;
  return bus_read(lane->bus, (FerryBurst){address, sizeof length, 0, lane->time + lane->arbiters}, 1, &length) + 1;
}

// Returns when to serve it again, which is now if it is done.
static uint64_t serve_access(Lane* lane, const Access* access) {
  uint64_t now = lane->time;
  if (access->kind == LOAD) return serve_miss(access->cache, access->place, now);
  if (access->kind == PREFETCH) {
    lane->held_until = later_of(lane->held_until, now + 1);
    return needs_prefetch(access->cache, access->place, now) ? serve_prefetch(access->cache, access->place, now) : now;
  }
  if (access->kind == ALLOCATION) {
    lane->held_until = later_of(lane->held_until, time_allocation(lane, access->place.handle));
    return now;
  }
  uint64_t cycle = access->cache->has_miss ? NEVER : store_cycle(access->cache, access->place, now);
  if (cycle == now) commit_store(access->cache, access->place, now);
  return cycle;
}

static inline uint64_t serve_accesses_of(Lane* lane, const Cache* cache) {
  uint64_t again = NEVER;
  for (Access **link = &lane->stalling, *access; (access = *link) != NULL;) {
    uint64_t cycle = access->cache == cache ? serve_access(lane, access) : NEVER;
    if (cycle == lane->time) {
      *link = access->next;
      retire(lane, access);
    } else {
      again = earlier_of(again, cycle);
      link = &access->next;
    }
  }
  return again;
}

// Returns whether the lane can run. If not, its time has moved on to when it should be served again.
static bool serve_accesses(Lane* lane) {
  uint64_t now = lane->time;
  uint64_t again = NEVER;
  // All look before any fill begins, since that may take the block which another has waited for.
  for (Access **link = &lane->stalling, *access; (access = *link) != NULL;) {
    if (!is_read(access) || misses(access, now)) {
      if (is_read(access)) access->cache->has_miss = true;
      link = &access->next;
      continue;
    }
    *link = access->next;
    retire(lane, access);
  }
  // In the arbiter's order, which has the allocators last.
  uint64_t ahead_at = NEVER;
  for (Cache* cache = lane->caches; cache != lane->caches + lane->shape->cache_count; cache++) {
    again = earlier_of(again, serve_accesses_of(lane, cache));
    if (!cache->has_miss) ahead_at = earlier_of(ahead_at, read_ahead(cache, now));
    cache->has_miss = false;
  }
  serve_accesses_of(lane, NULL);
  if (now < lane->held_until) again = earlier_of(again, lane->held_until);
  lane->stalls = again != NEVER;
  again = earlier_of(again, ahead_at);
  lane->serve_at = again;
  if (lane->stalls) lane->time = again;
  return !lane->stalls;
}

// --- Threads. ---

static inline bool has_room(const Lane* lane) {
  return lane->shape->is_in_turn ? (lane->free_threads >> lane->turn & 1) != 0 : lane->free_threads != 0;
}

// Its first pass may begin at `time`.
static void start_thread(Lane* lane, const uint64_t* arguments, uint64_t time) {
  const EngineShape* shape = lane->shape;
  Thread* thread = &lane->threads[shape->is_in_turn ? lane->turn : (unsigned)__builtin_ctzll(lane->free_threads)];
  lane->turn = (lane->turn + 1) & (shape->threads - 1);
  lane->free_threads &= ~(UINT64_C(1) << thread->number);
  for (unsigned index = 0; index < shape->arguments; index++) thread->values[index] = arguments[index];
  thread->segment = 0;
  thread->is_first = true;
  if (lane->busy_threads++ == 0) lane->time = time;
  send_thread(lane, thread, lane->stalls ? 1 : later_of(time, lane->time) - lane->time);
}

static void leave_segment(Lane* lane, Thread* thread, const SegmentShape* shape, bool branches) {
  thread->segment = branches ? shape->alternative : shape->next;
  thread->is_first = branches ? shape->is_first_of_alternative : shape->is_first_of_next;
  thread->is_inside = false;
  bool is_shared = thread->segment == NO_SEGMENT || lane->shape->segments[thread->segment].pass == NULL;
  // Where there are several threads, each queues for a cycle.
  unsigned cycles = shape->depth + (lane->shape->threads > 1 && !is_shared ? 2 : 1);
  send_thread(lane, thread, cycles);
  slot_after(lane, cycles)->is_shared |= is_shared;
}

ALWAYS_INLINE void run_pass(Lane* lane, Thread* thread) {
  const SegmentShape* shape = &lane->shape->segments[thread->segment];
  lane->running = thread->number;
  bool holds = shape->pass(lane, thread->values, thread->is_first);
  if (shape->interval == 0) return leave_segment(lane, thread, shape, holds);
  uint64_t* taken = lane->segments[thread->segment].taken;
  uint64_t clock = lane->clock;
  if (holds) {
    taken[(clock + shape->interval) & lane->mask] = clock + shape->interval;
    thread->is_first = false;
    thread->is_inside = true;
    return send_thread(lane, thread, shape->interval);
  }
  // The iterations that begin before the exit is known are dropped, but have had their turns.
  for (unsigned cycles = shape->interval; cycles <= shape->exit; cycles += shape->interval) {
    taken[(clock + cycles) & lane->mask] = clock + cycles;
  }
  leave_segment(lane, thread, shape, false);
}

static inline void admit_threads(Lane* lane) {
  for (unsigned index = lane->first_awaited; index < lane->end_awaited; index++) {
    Segment* segment = &lane->segments[index];
    if (segment->waiting == 0 || segment->taken[lane->clock & lane->mask] == lane->clock) continue;
    unsigned skew = lane->shape->segments[index].skew;
    unsigned number = skew > 0 ? segment->turn : (unsigned)__builtin_ctzll(segment->waiting);
    if ((segment->waiting >> number & 1) == 0 || lane->clock < segment->paced_until) continue;
    segment->waiting &= ~(UINT64_C(1) << number);
    segment->turn = (segment->turn + 1) & (lane->shape->threads - 1);
    segment->paced_until = lane->clock + skew;
    run_pass(lane, &lane->threads[number]);
  }
  while (lane->first_awaited < lane->end_awaited && lane->segments[lane->first_awaited].waiting == 0) {
    lane->first_awaited++;
  }
}

static inline void queue_thread(Lane* lane, const Thread* thread) {
  unsigned index = thread->segment;
  lane->segments[index].waiting |= UINT64_C(1) << thread->number;
  if (lane->first_awaited == lane->end_awaited) lane->first_awaited = lane->end_awaited = index;
  if (index < lane->first_awaited) lane->first_awaited = index;
  if (index >= lane->end_awaited) lane->end_awaited = index + 1;
}

// One cycle in which the lane does not stall.
ALWAYS_INLINE void run_cycle(Lane* lane, Slot* slot) {
  Thread* thread = slot->threads;
  slot->threads = NULL;
  for (Thread* next; thread != NULL; thread = next) {
    next = thread->next;
    if (thread->is_inside) {
      run_pass(lane, thread);
    } else {
      queue_thread(lane, thread);
    }
  }
  if (lane->first_awaited != lane->end_awaited) admit_threads(lane);
  lane->clock++;
  lane->time++;
}
