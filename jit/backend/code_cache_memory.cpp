#include "jit/backend/code_cache_memory.h"

#include <cstring>

#include "gc/base/assert.h"
#include "vm/code/code_cache.h"

namespace ferry::jit {
namespace {

using llvm::jitlink::BasicLayout;
using llvm::jitlink::JITLinkMemoryManager;
using llvm::orc::ExecutorAddr;

// A range while JITLink is filling it.
class PendingRange final : public JITLinkMemoryManager::InFlightAlloc {
 public:
  explicit PendingRange(AddressRange range) : range_(range) {}

  // JITLink keeps one word for each allocation, and hands it back to `deallocate`.
  void finalize(OnFinalizedFunction onFinalized) override {
    onFinalized(JITLinkMemoryManager::FinalizedAlloc(ExecutorAddr::fromPtr(new AddressRange(range_))));
  }

  void abandon(OnAbandonedFunction onAbandoned) override {
    vm::freeCodeMemory(range_);
    onAbandoned(llvm::Error::success());
  }

 private:
  AddressRange range_;
};

// Each segment starts a granule, which aligns it well enough for the widest vector.
size_t bytesOf(const BasicLayout::Segment& segment) {
  FERRY_ASSERT(segment.Alignment.value() <= vm::kCodeGranuleBytes);
  return alignUp(segment.ContentSize + segment.ZeroFillSize, vm::kCodeGranuleBytes);
}

}  // namespace

void CodeCacheMemory::allocate(const llvm::jitlink::JITLinkDylib* /*library*/, llvm::jitlink::LinkGraph& graph,
                               OnAllocatedFunction onAllocated) {
  BasicLayout layout(graph);
  size_t bytes = 0;
  for (const auto& [group, segment] : layout.segments()) bytes += bytesOf(segment);
  AddressRange range = vm::allocateCodeMemory(bytes);
  if (range.begin == 0) {
    onAllocated(llvm::createStringError(llvm::Twine(vm::kCodeCacheIsFull)));
    return;
  }
  // The range may have held other code, and JITLink expects zeros.
  std::memset(pointerAt<void>(range.begin), 0, range.bytes());
  Address next = range.begin;
  for (auto& [group, segment] : layout.segments()) {
    segment.Addr = ExecutorAddr(next);
    segment.WorkingMem = pointerAt<char>(next);
    next += bytesOf(segment);
  }
  llvm::cantFail(layout.apply());
  onAllocated(std::make_unique<PendingRange>(range));
}

void CodeCacheMemory::deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction onDeallocated) {
  for (FinalizedAlloc& allocation : allocations) {
    std::unique_ptr<AddressRange> range(allocation.release().toPtr<AddressRange*>());
    vm::freeCodeMemory(*range);
  }
  onDeallocated(llvm::Error::success());
}

}  // namespace ferry::jit
