// What a generated model computes on: a copy of each object that it has touched. Nothing here takes modelled time.
//
// Invariant: a copy is always current, and all lanes share it. The caches hold only tags, and decide only when things
// happen.
#pragma once

#include <ferry/model.h>
#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline, unused))

// In place of a reference that has not been read yet. Reading one makes the call hold its object and numbers it, so
// the model reads only those that a cache would.
#define UNREAD_REFERENCE UINT64_MAX

typedef struct {
  unsigned cell_bytes_log;
  bool is_array;
  bool holds_references;
  uint64_t offset;  // Of an object's one cell, if it is no array.
} MemoryShape;

typedef struct {
  uint32_t handle;
  uint32_t index;
  uint32_t thread;  // Of a load.
} Place;

typedef struct {
  uint8_t* cells;
  uint64_t length;  // 0 until it is fetched.
} Copy;

// The handles that the RTL would have, which decide what collides in a cache. The VM numbers objects as they are first
// reached, and a pass reaches them sooner than its stages do.
typedef struct {
  uint32_t* numbers;  // By the model's handle. 0 until a timed burst has brought it.
  uint64_t capacity;
  uint32_t last;
} Numbering;

typedef struct {
  FerryModel* model;
  Numbering* numbering;
  Copy* copies;  // By handle.
  uint64_t capacity;
} Memory;

static inline FerryAddress address_of(const MemoryShape* shape, uint64_t handle, uint64_t index) {
  return handle << FERRY_OFFSET_BITS | (shape->is_array ? index << shape->cell_bytes_log : shape->offset);
}

static void read_untimed(FerryModel* model, FerryAddress address, void* data, uint64_t bytes) {
  for (uint64_t done = 0; done < bytes; done += FERRY_LONGEST_BURST) {
    uint32_t part = bytes - done < FERRY_LONGEST_BURST ? bytes - done : FERRY_LONGEST_BURST;
    ferry_read_burst(model, (FerryBurst){address + done, part, 0, FERRY_UNTIMED}, (uint8_t*)data + done);
  }
}

// Returns a table that has an entry for the handle.
static void* extend(FerryModel* model, void* table, uint64_t* capacity, size_t entry_bytes, uint64_t handle) {
  if (handle < *capacity) return table;
  void* larger = ferry_allocate(model, 2 * (handle + 1) * entry_bytes);
  if (*capacity > 0) memcpy(larger, table, *capacity * entry_bytes);
  *capacity = 2 * (handle + 1);
  return larger;
}

static uint32_t* find_number(FerryModel* model, Numbering* numbering, uint64_t handle) {
  numbering->numbers = extend(model, numbering->numbers, &numbering->capacity, sizeof(uint32_t), handle);
  return &numbering->numbers[handle];
}

static void give_number(FerryModel* model, Numbering* numbering, uint64_t handle) {
  uint32_t* number = find_number(model, numbering, handle);
  if (handle != 0 && *number == 0) *number = ++numbering->last;
}

OUT_OF_LINE void fetch_copy(Memory* memory, const MemoryShape* shape, uint64_t handle, uint64_t index) {
  FerryModel* model = memory->model;
  memory->copies = extend(model, memory->copies, &memory->capacity, sizeof(Copy), handle);
  find_number(model, memory->numbering, handle);
  uint64_t length = 1;
  if (shape->is_array) read_untimed(model, address_of(shape, handle, 0) + FERRY_LENGTH_OFFSET, &length, sizeof length);
  if (index >= length) ferry_fail(model, "an access of the generated model is out of bounds");
  uint64_t bytes = length << shape->cell_bytes_log;
  uint8_t* cells = ferry_allocate(model, bytes);
  if (shape->holds_references) {
    memset(cells, 0xFF, bytes);
  } else {
    read_untimed(model, address_of(shape, handle, 0), cells, bytes);
  }
  memory->copies[handle] = (Copy){cells, length};
}

ALWAYS_INLINE uint8_t* find_cell(Memory* memory, const MemoryShape* shape, uint64_t handle, uint64_t index) {
  if (__builtin_expect(handle >= memory->capacity || index >= memory->copies[handle].length, 0)) {
    fetch_copy(memory, shape, handle, index);
  }
  return memory->copies[handle].cells + (index << shape->cell_bytes_log);
}

// Reads those of a block that are still unread.
OUT_OF_LINE void fetch_references(Memory* memory, const MemoryShape* shape, uint64_t handle, uint64_t index,
                                  unsigned block_cells_log) {
  const Copy* copy = &memory->copies[handle];
  uint64_t* cells = (uint64_t*)copy->cells;
  uint64_t at = index >> block_cells_log << block_cells_log;
  uint64_t end = at + (UINT64_C(1) << block_cells_log);
  if (end > copy->length) end = copy->length;
  for (; at < end; at++) {
    uint64_t first = at;
    while (at < end && cells[at] == UNREAD_REFERENCE) at++;
    read_untimed(memory->model, address_of(shape, handle, first), cells + first, (at - first) * sizeof *cells);
  }
}

ALWAYS_INLINE uint64_t read_cell(Memory* memory, const MemoryShape* shape, uint64_t handle, uint64_t index,
                                 unsigned block_cells_log) {
  const uint8_t* cell = find_cell(memory, shape, handle, index);
  uint64_t value = 0;
  memcpy(&value, cell, 1U << shape->cell_bytes_log);
  if (!shape->holds_references) return value;
  if (value == UNREAD_REFERENCE) {
    fetch_references(memory, shape, handle, index, block_cells_log);
    memcpy(&value, cell, sizeof value);
  }
  return value >> FERRY_OFFSET_BITS;
}

ALWAYS_INLINE void write_cell(Memory* memory, const MemoryShape* shape, uint64_t handle, uint64_t index,
                              uint64_t value) {
  if (shape->holds_references) value <<= FERRY_OFFSET_BITS;
  memcpy(find_cell(memory, shape, handle, index), &value, 1U << shape->cell_bytes_log);
}
