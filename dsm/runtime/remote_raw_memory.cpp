// A worker's raw memory. Plain accesses go through its cache of the master's pages, and the master makes all others.
#include <algorithm>

#include "dsm/runtime/ask_master.h"
#include "dsm/runtime/remote_authority.h"
#include "vm/remote/raw_memory.h"

namespace ferry::dsm {
namespace {

using vm::Handle;
using vm::LocalRawMemory;
using vm::Result;
using vm::Thread;

// A copy between an object and raw memory passes through a buffer of this size.
constexpr int64_t kPieceBytes = 256 * kKiB;

class RemoteRawMemory final : public vm::RawMemory {
 public:
  explicit RemoteRawMemory(dsm::RawMemory& cache) : cache_(cache) {}

  void read(Thread& thread, Address address, void* to, size_t bytes) override {
    cache_.read(thread, address, to, bytes);
  }

  void write(Thread& thread, Address address, const void* from, size_t bytes) override {
    cache_.write(thread, address, from, bytes);
  }

  Result<uint64_t> loadVolatile(Thread& thread, Address address, size_t bytes) override {
    return askMaster<&LocalRawMemory::loadVolatile>(thread, address, bytes);
  }

  Result<void> storeVolatile(Thread& thread, Address address, size_t bytes, uint64_t value) override {
    return askMaster<&LocalRawMemory::storeVolatile>(thread, address, bytes, value);
  }

  Result<uint64_t> compareAndExchange(Thread& thread, Address address, size_t bytes, uint64_t expected,
                                      uint64_t desired) override {
    return askMaster<&LocalRawMemory::compareAndExchange>(thread, address, bytes, expected, desired);
  }

  Result<void> copy(Thread& thread, Handle from, int64_t fromOffset, Handle to, int64_t toOffset,
                    int64_t bytes) override {
    if (!from && !to) return askMaster<&LocalRawMemory::copy>(thread, from, fromOffset, to, toOffset, bytes);
    std::vector<uint8_t> piece(std::min(bytes, kPieceBytes));
    for (int64_t done = 0; done < bytes; done += kPieceBytes) {
      size_t length = std::min(bytes - done, kPieceBytes);
      FERRY_TRY(vm::readRange(thread, from, fromOffset + done, piece.data(), length));
      FERRY_TRY(vm::writeRange(thread, to, toOffset + done, piece.data(), length));
    }
    return {};
  }

  Result<void> fill(Thread& thread, Address address, int64_t bytes, int8_t value) override {
    return askMaster<&LocalRawMemory::fill>(thread, address, bytes, value);
  }

 private:
  dsm::RawMemory& cache_;
};

}  // namespace

vm::RawMemory& newRemoteRawMemory(RawMemory& cache) { return *new RemoteRawMemory(cache); }

}  // namespace ferry::dsm
