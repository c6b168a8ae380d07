// For C models of kernels. Installed as <ferry/model.h>.
//
// A model is a function whose first parameter is a FerryModel*, followed by the `arguments` of its manifest. It gets
// objects as addresses (see <ferry/device.h>) and reaches them only through the functions here. Each access takes the
// time that the platform gives it, on top of the manifest's cycle formula, so one read of a whole array costs far less
// than a read of each element.
//
// An access out of bounds does not return: like ferry_fail, it ends the call, and the Java body runs instead.
// Calls on several threads overlap, so a model keeps nothing in static variables.
#pragma once

#include <stdbool.h>

#include <ferry/device.h>

typedef struct FerryModel FerryModel;
struct FerryModel {
  size_t size;
  void (*read)(FerryModel* model, FerryAddress address, void* data, size_t bytes);
  void (*write)(FerryModel* model, FerryAddress address, const void* data, size_t bytes);
  void* (*allocate)(FerryModel* model, size_t bytes);
  void (*spend)(FerryModel* model, uint64_t cycles);
  void (*fail)(FerryModel* model, const char* reason);
  uint64_t (*readBurst)(FerryModel* model, const FerryBurst* burst, void* data);
  uint64_t (*writeBurst)(FerryModel* model, const FerryBurst* burst, const void* data, const uint8_t* strobes);
  void* (*keep)(FerryModel* model, size_t bytes);
};

// As the cycle of a burst: it only moves data, takes no time and does not count as traffic.
#define FERRY_UNTIMED UINT64_MAX
#define FERRY_LONGEST_BURST (UINT32_C(1) << 20)

static inline void ferry_read(FerryModel* model, FerryAddress address, void* data, size_t bytes) {
  model->read(model, address, data, bytes);
}

static inline void ferry_write(FerryModel* model, FerryAddress address, const void* data, size_t bytes) {
  model->write(model, address, data, bytes);
}

// These two are for a model that keeps its own time, so that its accesses can overlap. They work as those of FerryHost
// do, and return the cycles that the burst takes without spending them.
static inline uint64_t ferry_read_burst(FerryModel* model, FerryBurst burst, void* data) {
  return model->readBurst(model, &burst, data);
}

static inline uint64_t ferry_write_burst(FerryModel* model, FerryBurst burst, const void* data,
                                         const uint8_t* strobes) {
  return model->writeBurst(model, &burst, data, strobes);
}

// Memory that stands for a kernel's registers: it is zero at first, and an instance keeps it from call to call.
// Asking for more bytes than before may move it.
static inline void* ferry_keep(FerryModel* model, size_t bytes) { return model->keep(model, bytes); }

// Zeroed working memory, freed however the call ends.
static inline void* ferry_allocate(FerryModel* model, size_t bytes) { return model->allocate(model, bytes); }

// A copy in working memory.
static inline void* ferry_fetch(FerryModel* model, FerryAddress address, size_t bytes) {
  void* data = ferry_allocate(model, bytes);
  ferry_read(model, address, data, bytes);
  return data;
}

// Adds cycles that depend on the data, which a formula cannot know.
static inline void ferry_spend(FerryModel* model, uint64_t cycles) { model->spend(model, cycles); }

__attribute__((noreturn)) static inline void ferry_fail(FerryModel* model, const char* reason) {
  model->fail(model, reason);
  __builtin_unreachable();
}

static inline int32_t ferry_length(FerryModel* model, FerryAddress array) {
  int64_t length;
  ferry_read(model, array + FERRY_LENGTH_OFFSET, &length, sizeof length);
  return (int32_t)length;
}

// ferry_get_int(model, array, index), ferry_set_int(model, array, index, value), and so on for each type.
// A field is element 0 at `object + offset`, with the offset from an argument such as "offsetof(Node.next)".
#define FERRY_ACCESSORS(name, Type)                                                                       \
  static inline Type ferry_get_##name(FerryModel* model, FerryAddress array, int32_t index) {             \
    Type value;                                                                                           \
    ferry_read(model, array + (uint64_t)index * sizeof value, &value, sizeof value);                      \
    return value;                                                                                         \
  }                                                                                                       \
  static inline void ferry_set_##name(FerryModel* model, FerryAddress array, int32_t index, Type value) { \
    ferry_write(model, array + (uint64_t)index * sizeof value, &value, sizeof value);                     \
  }
FERRY_ACCESSORS(boolean, bool)
FERRY_ACCESSORS(byte, int8_t)
FERRY_ACCESSORS(char, uint16_t)
FERRY_ACCESSORS(short, int16_t)
FERRY_ACCESSORS(int, int32_t)
FERRY_ACCESSORS(long, int64_t)
FERRY_ACCESSORS(float, float)
FERRY_ACCESSORS(double, double)
FERRY_ACCESSORS(reference, FerryAddress)
#undef FERRY_ACCESSORS
