// The timing of ferry_cache.sv. Change it when that changes.
//
// A block gets its tag when its fill begins, together with the cycle from which it can be used. So a cache needs
// attention only when it has something to begin.
#pragma once

#include "ferry_model_write_buffer.h"

#define EPOCHS 63
#define FILTER_BITS 64
#define FEW_FILLS 2
#define MANY_FILLS 32  // For a cache with prefetches.
#define CYCLES_PER_REQUEST 3
// From a load to the fill of the block after its own.
#define AHEAD_CYCLES 3
// The VM waits so long before the first call.
#define CYCLES_AFTER_RESET 4

typedef struct {
  const MemoryShape* memory;
  unsigned memory_index;
  unsigned sets_log;
  unsigned block_cells_log;
  unsigned object_sets_log;
  bool spreads;
  bool is_by_thread;
  bool is_shared;
  bool is_written;
  bool prefetches;
  bool walks;  // Some load has a direction.
  unsigned loads;
  const int* directions;  // For each load.
} CacheShape;

typedef struct {
  Place place;  // The handle is 0 if there was none.
  uint64_t time;
} Load;

typedef struct {
  Load recent[AHEAD_CYCLES + 1];  // The newest is first.
} Port;

typedef struct {
  uint64_t tag;
  uint64_t ready_at;  // For a load in its second stage. The last beat came two cycles before.
} Set;

typedef struct {
  uint64_t ready_at;
  uint64_t beats;
} Fill;

typedef struct {
  const CacheShape* shape;
  Memory* memory;
  Numbering* numbering;
  Set* sets;
  uint64_t epoch;
  Port* ports;
  unsigned coming_fills;  // Loads on their way that may begin one.
  bool has_miss;
  uint64_t filled_at;  // When the newest fill is ready.

  Bus* bus;
  unsigned arbiters;  // Between it and the bus. Each takes a cycle.
  uint64_t phase;     // The cycles from the reset to the call.
  uint64_t swept_at;
  uint64_t asks_at;      // When it can begin another fill.
  uint64_t evicted_tag;  // By the newest fill.
  uint64_t evicted_at;
  uint64_t fill_count;
  Fill fills[MANY_FILLS];
  void* block;  // Where a fill's data goes.

  uint64_t may_be_written;
  uint64_t stored_at;
  WriteBuffer buffer;
} Cache;

ALWAYS_INLINE uint64_t set_of(const Cache* cache, const CacheShape* shape, Place place) {
  if (shape->is_by_thread) return 2 * place.thread + (place.index >> shape->block_cells_log & 1);
  uint64_t number = cache->numbering->numbers[place.handle];
  if (shape->spreads) number ^= number >> 3;
  uint64_t block = place.index >> shape->block_cells_log;
  uint64_t sum = (number << shape->object_sets_log) + block + (block >> shape->sets_log);
  return sum & ((UINT64_C(1) << shape->sets_log) - 1);
}

ALWAYS_INLINE uint64_t tag_of(const Cache* cache, const CacheShape* shape, Place place) {
  return cache->epoch << 56 | (uint64_t)place.handle << 32 | place.index >> shape->block_cells_log;
}

ALWAYS_INLINE bool hits(const Cache* cache, const CacheShape* shape, Place place, uint64_t now) {
  const Set* set = &cache->sets[set_of(cache, shape, place)];
  return set->tag == tag_of(cache, shape, place) && now >= set->ready_at;
}

// A load looks in its first stage, so it still finds a block that is evicted in that cycle.
static inline bool was_just_evicted(const Cache* cache, Place place, uint64_t now) {
  return cache->evicted_at + 1 == now && cache->evicted_tag == tag_of(cache, cache->shape, place);
}

// A prefetch leaves alone a set that another block is on its way to.
static inline bool needs_prefetch(const Cache* cache, Place place, uint64_t now) {
  const Set* set = &cache->sets[set_of(cache, cache->shape, place)];
  return set->tag != tag_of(cache, cache->shape, place) && now >= set->ready_at && now >= cache->swept_at;
}

ALWAYS_INLINE bool may_be_written(const Cache* cache, uint64_t set, uint64_t now) {
  return (cache->may_be_written >> set % FILTER_BITS & 1) != 0 && has_writes(&cache->buffer, now);
}

static void begin_fill(Cache* cache, Place place, uint64_t now) {
  const CacheShape* shape = cache->shape;
  const MemoryShape* memory = shape->memory;
  uint64_t first = place.index >> shape->block_cells_log << shape->block_cells_log;
  uint64_t cells = earlier_of(cache->memory->copies[place.handle].length - first, 1U << shape->block_cells_log);
  FerryBurst burst = {address_of(memory, place.handle, first), cells << memory->cell_bytes_log, 0,
                      now + 2 + cache->arbiters};
  unsigned beats = (burst.bytes + LINE_BYTES - 1) / LINE_BYTES;
  if (memory->is_array) {
    burst.bytes = beats * LINE_BYTES;
    burst.slack = LINE_BYTES - 1;
  }
  cache->filled_at = bus_read(cache->bus, burst, beats, cache->block) + 2;
  for (uint64_t cell = 0; memory->holds_references && cell < cells; cell++) {
    give_number(cache->bus->model, cache->numbering, ((uint64_t*)cache->block)[cell] >> FERRY_OFFSET_BITS);
  }
  Set* set = &cache->sets[set_of(cache, shape, place)];
  cache->evicted_tag = set->tag;
  cache->evicted_at = now;
  *set = (Set){tag_of(cache, shape, place), cache->filled_at};
  cache->fills[cache->fill_count++ % MANY_FILLS] = (Fill){cache->filled_at, beats};
  const Fill* oldest = &cache->fills[(cache->fill_count - (shape->prefetches ? MANY_FILLS : FEW_FILLS)) % MANY_FILLS];
  // The arbiters hold a request that the bus is not ready for.
  uint64_t has_left_at = cache->bus->reads.accepted_at - 2 * cache->arbiters;
  cache->asks_at = later_of(later_of(now + CYCLES_PER_REQUEST, has_left_at + 1) + 1, oldest->ready_at) - 1;
}

// --- Stores. ---

// A cycle before which a store cannot take effect. That is `now` if it can. The beats of a fill take its port.
static inline uint64_t store_cycle(const Cache* cache, Place place, uint64_t now) {
  if (cache->stored_at >= now) return now + 1;
  if (is_full(&cache->buffer)) return later_of(cache->buffer.writer->time, now + 1);
  if (now + 1 >= cache->filled_at) return now;
  for (uint64_t age = 1; age <= MANY_FILLS; age++) {
    const Fill* fill = &cache->fills[(cache->fill_count - age) % MANY_FILLS];
    if (now + 1 >= fill->ready_at) break;
    if (now + 1 + fill->beats >= fill->ready_at) return fill->ready_at - 1;
  }
  return later_of(now + 1, cache->sets[set_of(cache, cache->shape, place)].ready_at) - 1;
}

static inline void commit_store(Cache* cache, Place place, uint64_t now) {
  if (!has_writes(&cache->buffer, now)) cache->may_be_written = 0;
  buffer_store(&cache->buffer, place, now);
  cache->may_be_written |= UINT64_C(1) << set_of(cache, cache->shape, place) % FILTER_BITS;
  cache->stored_at = now;
}

// --- Misses. ---

// Begins what it can for a load. Returns when to look again.
static uint64_t serve_miss(Cache* cache, Place place, uint64_t now) {
  uint64_t set = set_of(cache, cache->shape, place);
  if (now < cache->swept_at) return cache->swept_at;
  if (now < cache->sets[set].ready_at) return cache->sets[set].ready_at;
  WriteBuffer* buffer = &cache->buffer;
  if (may_be_written(cache, set, now)) {
    begin_flush(buffer, now + 1);
    return later_of(has_lines(buffer) ? buffer->writer->time : buffer->written_at, now + 1);
  }
  uint64_t asks_at = cache->asks_at;
  // The filter is cleared a cycle after the last write has arrived.
  if (now == buffer->written_at) asks_at = later_of(asks_at, now + 1);
  if (now < asks_at) return asks_at;
  begin_fill(cache, place, now);
  return cache->filled_at;
}

// Returns when to look again, which is now if it has had its turn.
static uint64_t serve_prefetch(Cache* cache, Place place, uint64_t now) {
  if (may_be_written(cache, set_of(cache, cache->shape, place), now)) return now;
  if (now < cache->asks_at) return cache->asks_at;
  begin_fill(cache, place, now);
  return now;
}

// --- Reading ahead. ---

ALWAYS_INLINE Place place_ahead(const CacheShape* shape, unsigned port, Place place) {
  uint32_t block = (place.index >> shape->block_cells_log) + shape->directions[port];
  return (Place){place.handle, block << shape->block_cells_log, place.thread};
}

// The first cycle from `now` on in which it could fetch the block after a load's, or NEVER if it would not.
ALWAYS_INLINE uint64_t ahead_cycle(const Cache* cache, const CacheShape* shape, unsigned port, Place place,
                                   uint64_t now) {
  if (shape->directions[port] == 0 || place.handle == 0) return NEVER;
  Place ahead = place_ahead(shape, port, place);
  if (ahead.index >= cache->memory->copies[ahead.handle].length) return NEVER;
  uint64_t set = set_of(cache, shape, ahead);
  if (cache->sets[set].tag == tag_of(cache, shape, ahead) || may_be_written(cache, set, now)) return NEVER;
  return later_of(later_of(now, cache->asks_at), cache->sets[set].ready_at);
}

static inline void note_load(Port* port, Place place, uint64_t now) {
  for (unsigned age = AHEAD_CYCLES; age > 0; age--) port->recent[age] = port->recent[age - 1];
  port->recent[0] = (Load){place, now};
}

// It looks at one port in each cycle. Returns when it may have more to read ahead.
static uint64_t read_ahead(Cache* cache, uint64_t now) {
  const CacheShape* shape = cache->shape;
  if (!shape->walks) return NEVER;
  unsigned turn = (cache->phase + now - AHEAD_CYCLES) % shape->loads;
  const Load* seen = cache->ports[turn].recent;
  for (unsigned age = 0; age < AHEAD_CYCLES && seen->time + AHEAD_CYCLES > now; age++) seen++;
  if (ahead_cycle(cache, shape, turn, seen->place, now) == now) {
    begin_fill(cache, place_ahead(shape, turn, seen->place), now);
  }
  uint64_t again = NEVER;
  for (unsigned port = 0; port < shape->loads; port++) {
    const Load* recent = cache->ports[port].recent;
    for (unsigned age = 0; age <= AHEAD_CYCLES; age++) {
      again = earlier_of(again, ahead_cycle(cache, shape, port, recent[age].place, now + 1));
      if (recent[age].time + AHEAD_CYCLES <= now + 1) break;
    }
  }
  return again;
}

// `earlier` counts those since the reset, in all calls. When the epochs run out, erasing the tags takes a while.
static void invalidate(Cache* cache, uint64_t earlier, uint64_t now) {
  uint64_t sets = UINT64_C(1) << cache->shape->sets_log;
  cache->epoch = (earlier + 1) % EPOCHS + 1;
  if (earlier == 0 || cache->epoch == 1) {
    memset(cache->sets, 0, sets * sizeof(Set));
    cache->swept_at = 1 + (earlier == 0 ? later_of(sets, CYCLES_AFTER_RESET) - CYCLES_AFTER_RESET : now + sets);
  }
  memset(cache->ports, 0, cache->shape->loads * sizeof(Port));
}
