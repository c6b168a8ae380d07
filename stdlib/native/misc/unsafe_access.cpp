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
#include "vm/remote/remote_call.h"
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
      FERRY_TRY(accessRaw(thread, [&] { heap::readRaw(thread, address, &value, sizeof value); }));
      return value;
    }
    if (isWorker()) return callOnMaster<&load>(thread, address, order);
    FERRY_TRY(accessRaw(thread, [&] { __atomic_load(pointerAt<T>(address), &value, __ATOMIC_SEQ_CST); }));
    return value;
  }

  static Result<void> store(Thread& thread, int64_t address, T value, Order order) {
    if (order == Order::Plain) return accessRaw(thread, [&] { heap::writeRaw(thread, address, &value, sizeof value); });
    if (isWorker()) return callOnMaster<&store>(thread, address, value, order);
    return accessRaw(thread, [&] { __atomic_store(pointerAt<T>(address), &value, __ATOMIC_SEQ_CST); });
  }

  static Result<T> compareAndExchange(Thread& thread, int64_t address, T expected, T desired) {
    if (isWorker()) return callOnMaster<&compareAndExchange>(thread, address, expected, desired);
    FERRY_TRY(
        accessRaw(thread, [&] { std::atomic_ref(*pointerAt<T>(address)).compare_exchange_strong(expected, desired); }));
    return expected;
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

// In a cluster, all full fences are put in one order by an atomic update of one object, which changes nothing.
void fullFence(Thread& thread, Handle /*self*/) {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (cluster != nullptr)
    heap::compareAndExchange<int32_t>(thread, primitiveClass(BasicType::Void).mirror(), known::classId, 0, 0);
}

void loadFence(Thread& /*thread*/, Handle /*self*/) { std::atomic_thread_fence(std::memory_order_acquire); }
void storeFence(Thread& /*thread*/, Handle /*self*/) { std::atomic_thread_fence(std::memory_order_release); }

Result<void> readRange(Thread& thread, Handle base, int64_t offset, void* to, size_t bytes) {
  return accessRaw(thread, [&] {
    if (base) return heap::readBytes(thread, base, offset, to, bytes);
    heap::readRaw(thread, offset, to, bytes);
  });
}

Result<void> writeRange(Thread& thread, Handle base, int64_t offset, const void* from, size_t bytes) {
  return accessRaw(thread, [&] {
    if (base) return heap::writeBytes(thread, base, offset, from, bytes);
    heap::writeRaw(thread, offset, from, bytes);
  });
}

Result<void> copyMemory(Thread& thread, Handle /*self*/, Handle from, int64_t fromOffset, Handle to, int64_t toOffset,
                        int64_t bytes) {
  if (from && to) {
    heap::copyBytes(thread, from, fromOffset, to, toOffset, bytes);
    return {};
  }
  if (!isWorker()) {
    if (from) return readRange(thread, from, fromOffset, pointerAt<void>(toOffset), bytes);
    return writeRange(thread, to, toOffset, pointerAt<void>(fromOffset), bytes);
  }
  if (!from && !to) return callOnMaster<&copyMemory>(thread, Handle(), from, fromOffset, to, toOffset, bytes);
  std::vector<uint8_t> piece(std::min<int64_t>(bytes, 256 * kKiB));
  for (int64_t done = 0; done < bytes; done += std::ssize(piece)) {
    size_t length = std::min(bytes - done, std::ssize(piece));
    FERRY_TRY(readRange(thread, from, fromOffset + done, piece.data(), length));
    FERRY_TRY(writeRange(thread, to, toOffset + done, piece.data(), length));
  }
  return {};
}

// Bytes that must be made or changed on their way pass through a buffer of this size.
constexpr int64_t kPieceBytes = 2048;

Result<void> setMemory(Thread& thread, Handle /*self*/, Handle base, int64_t offset, int64_t bytes, int8_t value) {
  if (!base) {
    if (isWorker()) return callOnMaster<&setMemory>(thread, Handle(), base, offset, bytes, value);
    return accessRaw(thread, [&] { std::memset(pointerAt<void>(offset), value, bytes); });
  }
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
#define FERRY_BIND_ACCESS(Name, T, descriptor)                                                                 \
  natives.bind<&get<T, Order::Plain>>(kUnsafe, "get" #Name, "(Ljava/lang/Object;J)" descriptor);               \
  natives.bind<&get<T, Order::Volatile>>(kUnsafe, "get" #Name "Volatile", "(Ljava/lang/Object;J)" descriptor); \
  natives.bind<&put<T, Order::Plain>>(kUnsafe, "put" #Name, "(Ljava/lang/Object;J" descriptor ")V");           \
  natives.bind<&put<T, Order::Volatile>>(kUnsafe, "put" #Name "Volatile", "(Ljava/lang/Object;J" descriptor ")V")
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

#define FERRY_BIND_ATOMICS(Name, T, descriptor)                                                                       \
  natives.bind<&compareAndSet<T>>(kUnsafe, "compareAndSet" #Name, "(Ljava/lang/Object;J" descriptor descriptor ")Z"); \
  natives.bind<&compareAndExchange<T>>(kUnsafe, "compareAndExchange" #Name,                                           \
                                       "(Ljava/lang/Object;J" descriptor descriptor ")" descriptor)
  FERRY_BIND_ATOMICS(Int, int32_t, "I");
  FERRY_BIND_ATOMICS(Long, int64_t, "J");
  FERRY_BIND_ATOMICS(Reference, Handle, "Ljava/lang/Object;");
#undef FERRY_BIND_ATOMICS

  natives.bind<&fullFence>(kUnsafe, "fullFence", "()V");
  natives.bind<&loadFence>(kUnsafe, "loadFence", "()V");
  natives.bind<&storeFence>(kUnsafe, "storeFence", "()V");
  natives.bind<&copyMemory>(kUnsafe, "copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V");
  natives.bind<&setMemory>(kUnsafe, "setMemory0", "(Ljava/lang/Object;JJB)V");
  natives.bind<&copySwapMemory>(kUnsafe, "copySwapMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJJ)V");
}

}  // namespace ferry::stdlib
