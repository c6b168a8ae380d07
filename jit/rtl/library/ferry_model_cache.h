// The timing of ferry_cache.sv and ferry_write_buffer.sv. Change it when they change.
//
// A block gets its tag when its fill begins, and `filled_at` says when it can be used. So a cache needs attention only
// when it has something to begin.
#pragma once

#include "ferry_model_bus.h"
#include "ferry_model_memory.h"

#define NEVER (UINT64_MAX / 2)
#define LINE_BYTES_LOG 6
#define LINE_BYTES 64
#define QUEUED_LINES 4
#define EPOCHS 63
#define FILTER_BITS 64
// From a load to the fill of the block after its own.
#define AHEAD_CYCLES 2
// The VM waits so long before the first call.
#define CYCLES_AFTER_RESET 4

typedef struct {
  const MemoryShape* memory;
  unsigned memory_index;
  unsigned sets_log;
  unsigned block_cells_log;
  unsigned object_sets_log;
  bool is_shared;
  unsigned loads;
  bool walks;  // Some load has a direction.
  const int* directions;  // For each load.
} CacheShape;

typedef struct {
  uint32_t handle;
  uint32_t index;
} Place;

typedef enum { LOAD, STORE, ALLOCATION } AccessKind;

// One that is on its way to its stage, or that stalls its lane there.
typedef struct Access {
  struct Access* next;
  struct Cache* cache;
  AccessKind kind;
  unsigned port;
  bool may_fill;
  Place place;
} Access;

typedef struct {
  Place place;  // The handle is 0 if there was none.
  uint64_t time;
} Load;

typedef struct {
  Load recent[AHEAD_CYCLES + 1];  // The newest is first.
} Port;

typedef struct Cache {
  const CacheShape* shape;
  Memory* memory;
  Numbering* numbering;
  Bus* bus;
  unsigned arbiters;  // Between it and the bus. Each takes a cycle.
  uint64_t* tags;
  uint64_t epoch;
  Port* ports;
  unsigned coming_fills;  // Loads on their way that may begin one.
  bool has_miss;

  uint64_t fill_set;
  uint64_t fill_beats;
  uint64_t filled_at;
  uint64_t swept_at;
  void* block;  // Where a fill's data goes.

  Place open_line;
  uint64_t open_cells;  // A bit for each cell of the line that has been written.
  uint64_t may_be_written;
  uint64_t lines_sent;
  uint64_t sent_at[QUEUED_LINES];
  uint64_t written_at;
  uint64_t stored_at;
} Cache;

ALWAYS_INLINE uint64_t set_of(const Cache* cache, const CacheShape* shape, Place place) {
  uint64_t block = place.index >> shape->block_cells_log;
  uint64_t sum = ((uint64_t)cache->numbering->numbers[place.handle] << shape->object_sets_log) + block + (block >> shape->sets_log);
  return sum & ((UINT64_C(1) << shape->sets_log) - 1);
}

ALWAYS_INLINE uint64_t tag_of(const Cache* cache, const CacheShape* shape, Place place) {
  return cache->epoch << 56 | (uint64_t)place.handle << 32 | place.index >> shape->block_cells_log;
}

ALWAYS_INLINE bool has_tag(const Cache* cache, const CacheShape* shape, Place place) {
  return cache->tags[set_of(cache, shape, place)] == tag_of(cache, shape, place);
}

ALWAYS_INLINE bool is_filling(const Cache* cache, uint64_t set, uint64_t now) {
  return now < cache->filled_at && set == cache->fill_set;
}

ALWAYS_INLINE bool hits(const Cache* cache, const CacheShape* shape, Place place, uint64_t now) {
  return has_tag(cache, shape, place) && !is_filling(cache, set_of(cache, shape, place), now);
}

ALWAYS_INLINE bool may_be_written(const Cache* cache, uint64_t set, uint64_t now) {
  return (cache->may_be_written >> set % FILTER_BITS & 1) != 0 && (cache->open_cells != 0 || now < cache->written_at);
}

ALWAYS_INLINE Place place_ahead(const CacheShape* shape, unsigned port, Place place) {
  return (Place){place.handle, ((place.index >> shape->block_cells_log) + shape->directions[port])
                                   << shape->block_cells_log};
}

ALWAYS_INLINE bool wants_ahead(const Cache* cache, const CacheShape* shape, unsigned port, Place place, uint64_t now) {
  Place ahead = place_ahead(shape, port, place);
  return shape->directions[port] != 0 && ahead.handle != 0 &&
         ahead.index < cache->memory->copies[ahead.handle].length && !has_tag(cache, shape, ahead) &&
         !may_be_written(cache, set_of(cache, shape, ahead), now);
}

static void begin_fill(Cache* cache, Place place, uint64_t now) {
  const CacheShape* shape = cache->shape;
  const MemoryShape* memory = shape->memory;
  uint64_t first = place.index >> shape->block_cells_log << shape->block_cells_log;
  uint64_t cells = earlier_of(cache->memory->copies[place.handle].length - first, 1U << shape->block_cells_log);
  uint32_t bytes = cells << memory->cell_bytes_log;
  cache->fill_beats = (bytes + LINE_BYTES - 1) / LINE_BYTES;
  FerryBurst burst = {address_of(memory, place.handle, first), bytes, 0, now + 2 + cache->arbiters};
  if (memory->is_array) {
    burst.bytes = cache->fill_beats * LINE_BYTES;
    burst.slack = LINE_BYTES - 1;
  }
  // One cycle writes the tag, and in the next the load looks again.
  cache->filled_at = bus_read(cache->bus, burst, cache->fill_beats, cache->block) + 2;
  for (uint64_t cell = 0; memory->holds_references && cell < cells; cell++) {
    give_number(cache->bus->model, cache->numbering, ((uint64_t*)cache->block)[cell] >> FERRY_OFFSET_BITS);
  }
  cache->fill_set = set_of(cache, shape, place);
  cache->tags[cache->fill_set] = tag_of(cache, shape, place);
}

// It sends what the cells hold now. That may be newer than this lane's store, but the last line sent has the last
// value.
static void close_line(Cache* cache, uint64_t now) {
  if (cache->open_cells == 0) return;
  const MemoryShape* memory = cache->shape->memory;
  unsigned log = memory->cell_bytes_log;
  unsigned first = __builtin_ctzll(cache->open_cells);
  unsigned bytes = (64 - __builtin_clzll(cache->open_cells) - first) << log;
  uint8_t strobes[LINE_BYTES];
  for (unsigned at = 0; at < bytes; at++) strobes[at] = cache->open_cells >> (first + (at >> log)) & 1;
  Place place = {cache->open_line.handle, cache->open_line.index + first};
  FerryBurst burst = {address_of(memory, place.handle, place.index), bytes, 0, now + 1 + cache->arbiters};
  const uint8_t* data = cache->memory->copies[place.handle].cells + ((uint64_t)place.index << log);
  cache->written_at = bus_write(cache->bus, burst, data, strobes) + 1;
  cache->sent_at[cache->lines_sent++ % QUEUED_LINES] = cache->bus->writes.accepted_at - cache->arbiters;
  cache->open_cells = 0;
}

static inline Place line_of(const Cache* cache, Place place) {
  unsigned cells_log = LINE_BYTES_LOG - cache->shape->memory->cell_bytes_log;
  return (Place){place.handle, place.index >> cells_log << cells_log};
}

static inline bool closes_line(const Cache* cache, Place place) {
  Place line = line_of(cache, place);
  return cache->open_cells != 0 && (line.handle != cache->open_line.handle || line.index != cache->open_line.index);
}

// The first cycle from `now` on in which a store can take effect. The beats of a fill take its port.
static inline uint64_t store_cycle(const Cache* cache, Place place, uint64_t now) {
  now = later_of(now, later_of(cache->stored_at, cache->sent_at[cache->lines_sent % QUEUED_LINES]) + 1);
  if (now + 1 >= cache->filled_at) return now;
  bool waits = now + 1 + cache->fill_beats >= cache->filled_at || set_of(cache, cache->shape, place) == cache->fill_set;
  return waits ? cache->filled_at - 1 : now;
}

static inline void commit_store(Cache* cache, Place place, uint64_t now) {
  if (cache->open_cells == 0 && now >= cache->written_at) cache->may_be_written = 0;
  if (closes_line(cache, place)) close_line(cache, now);
  cache->open_line = line_of(cache, place);
  cache->open_cells |= UINT64_C(1) << (place.index - cache->open_line.index);
  cache->may_be_written |= UINT64_C(1) << set_of(cache, cache->shape, place) % FILTER_BITS;
  cache->stored_at = now;
}

// Begins what it can for a load that misses. Returns when to look again.
static uint64_t serve_miss(Cache* cache, Place place, uint64_t now) {
  uint64_t free_at = later_of(cache->filled_at, cache->swept_at);
  if (may_be_written(cache, set_of(cache, cache->shape, place), now)) {
    close_line(cache, now + 1);
    return earlier_of(cache->written_at + 1, now < free_at ? free_at : NEVER);
  }
  if (now < free_at) return free_at;
  begin_fill(cache, place, now);
  return cache->filled_at;
}

static inline void note_load(Port* port, Place place, uint64_t now) {
  for (unsigned age = AHEAD_CYCLES; age > 0; age--) port->recent[age] = port->recent[age - 1];
  port->recent[0] = (Load){place, now};
}

// It looks at one port in each cycle. Returns when it may have more to read ahead.
static uint64_t read_ahead(Cache* cache, uint64_t now) {
  const CacheShape* shape = cache->shape;
  if (!shape->walks) return NEVER;
  if (now < cache->filled_at) return cache->filled_at;
  unsigned turn = now % shape->loads;
  const Load* seen = cache->ports[turn].recent;
  for (unsigned age = 0; age < AHEAD_CYCLES && seen->time + AHEAD_CYCLES > now; age++) seen++;
  if (wants_ahead(cache, shape, turn, seen->place, now)) {
    begin_fill(cache, place_ahead(shape, turn, seen->place), now);
    return cache->filled_at;
  }
  for (unsigned port = 0; port < shape->loads; port++) {
    const Load* recent = cache->ports[port].recent;
    for (unsigned age = 0; age <= AHEAD_CYCLES; age++) {
      if (wants_ahead(cache, shape, port, recent[age].place, now)) return now + 1;
      if (recent[age].time + AHEAD_CYCLES <= now) break;
    }
  }
  return NEVER;
}

// `earlier` counts those since the reset, in all calls. When the epochs run out, erasing the tags takes a while.
static void invalidate(Cache* cache, uint64_t earlier, uint64_t now) {
  uint64_t sets = UINT64_C(1) << cache->shape->sets_log;
  cache->epoch = (earlier + 1) % EPOCHS + 1;
  if (earlier == 0 || cache->epoch == 1) {
    memset(cache->tags, 0, sets * sizeof *cache->tags);
    cache->swept_at = earlier == 0 ? later_of(sets, CYCLES_AFTER_RESET) - CYCLES_AFTER_RESET : now + sets;
  }
  memset(cache->ports, 0, cache->shape->loads * sizeof(Port));
}
