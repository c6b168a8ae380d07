// Unsafe's loads, stores, atomics and bulk operations.
//
// A location is a base and an offset. With a base it lies in that object and is reached through the access
// interface; with none, the offset is a raw address.
#include <algorithm>
#include <array>

#include "stdlib/native/misc/misc.h"
#include "vm/calls/exceptions.h"
#include "vm/calls/known.h"
#include "vm/heap/heap_access.h"
#include "vm/loading/class_loading.h"
#include "vm/objects/unsafe_statics.h"
#include "vm/remote/raw_memory.h"
#include "vm/threads/memory_faults.h"

namespace ferry::stdlib {
namespace {

using namespace vm;
using heap::Order;

constexpr std::string_view kUnsafe = "jdk/internal/misc/Unsafe";

// The same three operations as the access interface has, on raw memory.
template <typename T>
struct Raw {
  static Result<T> load(Thread& thread, int64_t address, Order order) {
    T value{};
    if (order == Order::Plain) {
      FERRY_TRY(accessRaw(thread, [&] { readRaw(thread, address, &value, sizeof value); }));
      return value;
    }
    return fromBits(
        FERRY_TRY(withRawMemory([&](auto& memory) { return memory.loadVolatile(thread, address, sizeof(T)); })));
  }

  static Result<void> store(Thread& thread, int64_t address, T value, Order order) {
    if (order == Order::Plain) return accessRaw(thread, [&] { writeRaw(thread, address, &value, sizeof value); });
    return withRawMemory([&](auto& memory) { return memory.storeVolatile(thread, address, sizeof(T), toBits(value)); });
  }

  static Result<T> compareAndExchange(Thread& thread, int64_t address, T expected, T desired) {
    auto exchange = [&](auto& memory) {
      return memory.compareAndExchange(thread, address, sizeof(T), toBits(expected), toBits(desired));
    };
    return fromBits(FERRY_TRY(withRawMemory(exchange)));
  }

 private:
  static uint64_t toBits(T value) {
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    return bits;
  }

  static T fromBits(uint64_t bits) {
    T value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }
};

// No collector would find a reference there.
template <>
struct Raw<Handle> {
  static Thrown refuse(Thread& thread) {
    return throwNew(thread, "java/lang/InternalError", "Ferry does not support references outside the heap");
  }

  static Result<Handle> load(Thread& thread, int64_t /*address*/, Order /*order*/) { return refuse(thread); }
  static Result<void> store(Thread& thread, int64_t /*address*/, Handle /*value*/, Order /*order*/) {
    return refuse(thread);
  }
  static Result<Handle> compareAndExchange(Thread& thread, int64_t /*address*/, Handle /*expected*/,
                                           Handle /*desired*/) {
    return refuse(thread);
  }
};

// See unsafe_statics.h.
void redirectIfStatic(Thread& thread, Handle& base, int64_t& offset) {
  if (offset < kStaticOffsetBias || !known::classClass.isSupertypeOf(classOf(base))) return;
  base = classFromMirror(thread, base).statics();
  offset -= kStaticOffsetBias;
}

template <typename T, Order kOrder>
Result<T> get(Thread& thread, Handle self, Handle base, int64_t offset) {
  if constexpr (std::is_same_v<T, bool>) {
    return FERRY_TRY(get<int8_t, kOrder>(thread, self, base, offset)) != 0;  // The byte may hold any value.
  } else {
    if (!base) return Raw<T>::load(thread, offset, kOrder);
    redirectIfStatic(thread, base, offset);
    if constexpr (std::is_same_v<T, Handle>) return heap::loadForProgram(thread, base, offset, kOrder);
    return heap::load<T>(thread, base, offset, kOrder);
  }
}

template <typename T, Order kOrder>
Result<void> put(Thread& thread, Handle /*self*/, Handle base, int64_t offset, T value) {
  if (!base) return Raw<T>::store(thread, offset, value, kOrder);
  redirectIfStatic(thread, base, offset);
  heap::store<T>(thread, base, offset, value, kOrder);
  return {};
}

template <typename T>
Result<T> compareAndExchange(Thread& thread, Handle /*self*/, Handle base, int64_t offset, T expected, T desired) {
  if (!base) return Raw<T>::compareAndExchange(thread, offset, expected, desired);
  redirectIfStatic(thread, base, offset);
  return heap::compareAndExchange<T>(thread, base, offset, expected, desired);
}

template <typename T>
Result<bool> compareAndSet(Thread& thread, Handle self, Handle base, int64_t offset, T expected, T desired) {
  return FERRY_TRY(compareAndExchange<T>(thread, self, base, offset, expected, desired)) == expected;
}

// A cluster binds a full fence of its own.
void fullFence(Thread& /*thread*/, Handle /*self*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }
void loadFence(Thread& /*thread*/, Handle /*self*/) { std::atomic_thread_fence(std::memory_order_acquire); }
void storeFence(Thread& /*thread*/, Handle /*self*/) { std::atomic_thread_fence(std::memory_order_release); }

Result<void> copyMemory(Thread& thread, Handle /*self*/, Handle from, int64_t fromOffset, Handle to, int64_t toOffset,
                        int64_t bytes) {
  if (from && to) {
    heap::copyBytes(thread, from, fromOffset, to, toOffset, bytes);
    return {};
  }
  return withRawMemory([&](auto& memory) { return memory.copy(thread, from, fromOffset, to, toOffset, bytes); });
}

// Bytes that must be made or changed on their way pass through a buffer of this size.
constexpr int64_t kPieceBytes = 2048;

Result<void> setMemory(Thread& thread, Handle /*self*/, Handle base, int64_t offset, int64_t bytes, int8_t value) {
  if (!base) return withRawMemory([&](auto& memory) { return memory.fill(thread, offset, bytes, value); });
  std::array<int8_t, kPieceBytes> piece;
  std::fill_n(piece.begin(), std::min(bytes, kPieceBytes), value);
  for (int64_t done = 0; done < bytes; done += kPieceBytes) {
    heap::writeBytes(thread, base, offset + done, piece.data(), std::min(bytes - done, kPieceBytes));
  }
  return {};
}

template <size_t kElementBytes>
void reverseEach(uint8_t* elements, int64_t bytes) {
  for (uint8_t* element = elements; element < elements + bytes; element += kElementBytes) {
    std::reverse(element, element + kElementBytes);
  }
}

Result<void> copySwapMemory(Thread& thread, Handle /*self*/, Handle from, int64_t fromOffset, Handle to,
                            int64_t toOffset, int64_t bytes, int64_t elementBytes) {
  auto* reverse = elementBytes == 2 ? reverseEach<2> : elementBytes == 4 ? reverseEach<4> : reverseEach<8>;
  bool backwards = from == to && toOffset > fromOffset;  // The ranges may overlap.
  std::array<uint8_t, kPieceBytes> piece;
  for (int64_t done = 0; done < bytes; done += kPieceBytes) {
    int64_t length = std::min(bytes - done, kPieceBytes);
    int64_t start = backwards ? bytes - done - length : done;
    FERRY_TRY(readRange(thread, from, fromOffset + start, piece.data(), length));
    reverse(piece.data(), length);
    FERRY_TRY(writeRange(thread, to, toOffset + start, piece.data(), length));
  }
  return {};
}

}  // namespace

void bindUnsafeAccess(NativeRegistry& natives) {
#define FERRY_BIND_ACCESS(Name, T, descriptor)                                                                    \
  natives.bind<&get<T, Order::Plain>>(kUnsafe, "get" #Name, "(Ljava/lang/Object;J)" descriptor, Site::Local);     \
  natives.bind<&get<T, Order::Volatile>>(kUnsafe, "get" #Name "Volatile", "(Ljava/lang/Object;J)" descriptor,     \
                                         Site::Local);                                                            \
  natives.bind<&put<T, Order::Plain>>(kUnsafe, "put" #Name, "(Ljava/lang/Object;J" descriptor ")V", Site::Local); \
  natives.bind<&put<T, Order::Volatile>>(kUnsafe, "put" #Name "Volatile", "(Ljava/lang/Object;J" descriptor ")V", \
                                         Site::Local)
  FERRY_BIND_ACCESS(Boolean, bool, "Z");
  FERRY_BIND_ACCESS(Byte, int8_t, "B");
  FERRY_BIND_ACCESS(Char, uint16_t, "C");
  FERRY_BIND_ACCESS(Short, int16_t, "S");
  FERRY_BIND_ACCESS(Int, int32_t, "I");
  FERRY_BIND_ACCESS(Long, int64_t, "J");
  FERRY_BIND_ACCESS(Float, float, "F");
  FERRY_BIND_ACCESS(Double, double, "D");
  FERRY_BIND_ACCESS(Reference, Handle, "Ljava/lang/Object;");
#undef FERRY_BIND_ACCESS

#define FERRY_BIND_ATOMICS(Name, T, descriptor)                                                                      \
  natives.bind<&compareAndSet<T>>(kUnsafe, "compareAndSet" #Name, "(Ljava/lang/Object;J" descriptor descriptor ")Z", \
                                  Site::Local);                                                                      \
  natives.bind<&compareAndExchange<T>>(kUnsafe, "compareAndExchange" #Name,                                          \
                                       "(Ljava/lang/Object;J" descriptor descriptor ")" descriptor, Site::Local)
  FERRY_BIND_ATOMICS(Int, int32_t, "I");
  FERRY_BIND_ATOMICS(Long, int64_t, "J");
  FERRY_BIND_ATOMICS(Reference, Handle, "Ljava/lang/Object;");
#undef FERRY_BIND_ATOMICS

  natives.bind<&fullFence>(kUnsafe, "fullFence", "()V", Site::Local);
  natives.bind<&loadFence>(kUnsafe, "loadFence", "()V", Site::Local);
  natives.bind<&storeFence>(kUnsafe, "storeFence", "()V", Site::Local);
  natives.bind<&copyMemory>(kUnsafe, "copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V", Site::Local);
  natives.bind<&setMemory>(kUnsafe, "setMemory0", "(Ljava/lang/Object;JJB)V", Site::Local);
  natives.bind<&copySwapMemory>(kUnsafe, "copySwapMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJJ)V", Site::Local);
}

}  // namespace ferry::stdlib
