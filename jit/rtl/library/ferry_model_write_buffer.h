// The timing of ferry_write_buffer.sv, and of the arbiters between all write buffers and the bus.
//
// A line is sent with what its cells hold by then. That may be newer than the stores that marked them, but the last
// line to be sent has the last value.
#pragma once

#include "ferry_model_bus.h"
#include "ferry_model_memory.h"

#define LINE_BYTES_LOG 6
#define LINE_BYTES 64
#define SLOTS_LOG 5
#define SLOTS 32
// So many closed lines make stores wait. Each arbiter holds one more.
#define QUEUED_LINES 3
#define QUEUE_ROOM 8
#define CYCLES_PER_FLUSHED_LINE 2

typedef struct {
  Place start;
  uint64_t cells;  // A bit for each that has been written.
  uint64_t ready_at;
} Line;

typedef struct WriteBuffer {
  struct WriteBuffer* next;  // It has the lower priority.
  struct Writer* writer;
  const MemoryShape* shape;
  Memory* memory;
  unsigned arbiters;

  uint32_t open_slots;
  Line slots[SLOTS];
  unsigned head;
  unsigned tail;
  Line queue[QUEUE_ROOM];
  uint64_t flushes_at;  // When its next open line can be on the bus, or NEVER.
  uint64_t written_at;
} WriteBuffer;

typedef struct Writer {
  Bus* bus;
  WriteBuffer* buffers;
  uint64_t time;  // When it may send a line, or NEVER.
} Writer;

static inline bool has_lines(const WriteBuffer* buffer) {
  return buffer->open_slots != 0 || buffer->head != buffer->tail;
}

static inline bool has_writes(const WriteBuffer* buffer, uint64_t now) {
  return has_lines(buffer) || now < buffer->written_at;
}

static inline bool is_full(const WriteBuffer* buffer) {
  return buffer->tail - buffer->head >= QUEUED_LINES + buffer->arbiters;
}

static inline Place start_of_line(const WriteBuffer* buffer, Place place) {
  unsigned cells_log = LINE_BYTES_LOG - buffer->shape->cell_bytes_log;
  return (Place){place.handle, place.index >> cells_log << cells_log};
}

static inline unsigned slot_of(const WriteBuffer* buffer, Place place) {
  uint32_t number = buffer->memory->numbering->numbers[place.handle];
  uint32_t line = place.index >> (LINE_BYTES_LOG - buffer->shape->cell_bytes_log);
  return (5 * (number ^ number >> 3) + line + (line >> SLOTS_LOG)) % SLOTS;
}

static inline bool closes_line(const WriteBuffer* buffer, Place place) {
  const Line* line = &buffer->slots[slot_of(buffer, place)];
  Place start = start_of_line(buffer, place);
  return line->cells != 0 && (line->start.handle != start.handle || line->start.index != start.index);
}

static inline void buffer_store(WriteBuffer* buffer, Place place, uint64_t now) {
  unsigned slot = slot_of(buffer, place);
  Line* line = &buffer->slots[slot];
  if (closes_line(buffer, place)) {
    line->ready_at = now + 2 + buffer->arbiters;
    buffer->queue[buffer->tail++ % QUEUE_ROOM] = *line;
    buffer->writer->time = earlier_of(buffer->writer->time, line->ready_at);
    line->cells = 0;
  }
  buffer->open_slots |= UINT32_C(1) << slot;
  line->start = start_of_line(buffer, place);
  line->cells |= UINT64_C(1) << (place.index - line->start.index);
}

static void begin_flush(WriteBuffer* buffer, uint64_t now) {
  if (buffer->open_slots == 0 || buffer->flushes_at != NEVER) return;
  buffer->flushes_at = now + 2 + buffer->arbiters;
  buffer->writer->time = earlier_of(buffer->writer->time, buffer->flushes_at);
}

static inline uint64_t next_line_at(const WriteBuffer* buffer) {
  return buffer->head != buffer->tail ? buffer->queue[buffer->head % QUEUE_ROOM].ready_at : buffer->flushes_at;
}

static Line take_line(WriteBuffer* buffer, uint64_t now) {
  if (buffer->head != buffer->tail) return buffer->queue[buffer->head++ % QUEUE_ROOM];
  Line* open = &buffer->slots[__builtin_ctz(buffer->open_slots)];
  Line line = *open;
  open->cells = 0;
  buffer->open_slots &= buffer->open_slots - 1;
  // While the bus was busy, the flush has gone on to fill the queue.
  uint64_t next_at = later_of(buffer->flushes_at + CYCLES_PER_FLUSHED_LINE + QUEUED_LINES, now + 1) - QUEUED_LINES;
  buffer->flushes_at = buffer->open_slots != 0 ? next_at : NEVER;
  return line;
}

static void send_line(WriteBuffer* buffer, uint64_t now) {
  Line line = take_line(buffer, now);
  unsigned log = buffer->shape->cell_bytes_log;
  unsigned first = __builtin_ctzll(line.cells);
  unsigned bytes = (64 - __builtin_clzll(line.cells) - first) << log;
  uint8_t strobes[LINE_BYTES];
  for (unsigned at = 0; at < bytes; at++) strobes[at] = line.cells >> (first + (at >> log)) & 1;
  uint64_t index = line.start.index + first;
  FerryBurst burst = {address_of(buffer->shape, line.start.handle, index), bytes, 0, now};
  const uint8_t* data = buffer->memory->copies[line.start.handle].cells + (index << log);
  buffer->written_at = bus_write(buffer->writer->bus, burst, data, strobes) + 1;
}

// Sends a line if the bus has room, and moves on to when it may send another.
static void run_writer(Writer* writer) {
  uint64_t now = writer->time;
  uint64_t next_at = NEVER;
  for (WriteBuffer* buffer = writer->buffers; buffer != NULL; buffer = buffer->next) {
    if (next_line_at(buffer) <= now && room_at(&writer->bus->writes) <= now) send_line(buffer, now);
    next_at = earlier_of(next_at, next_line_at(buffer));
  }
  writer->time = later_of(next_at, room_at(&writer->bus->writes));
}
