// Gives JITLink its memory from the VM's code cache, so that one limit and one address range cover both tiers.
#pragma once

#include <llvm/ExecutionEngine/JITLink/JITLinkMemoryManager.h>

namespace ferry::jit {

// Each object file gets one range for its code and constants. The cache is always writable and executable, so JITLink
// works in place, and there are no pages to protect afterwards. A full cache gives the error vm::kCodeCacheIsFull.
class CodeCacheMemory final : public llvm::jitlink::JITLinkMemoryManager {
 public:
  void allocate(const llvm::jitlink::JITLinkDylib* library, llvm::jitlink::LinkGraph& graph,
                OnAllocatedFunction onAllocated) override;
  void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction onDeallocated) override;
};

}  // namespace ferry::jit
