// Keeps LLVM's vectoriser away from loops with an index that wraps, such as `(5 * i) % 16`.
//
// The vectoriser takes such an index for a plain stride, behind a test that it does not wrap. LLVM 19 leaves that test
// out if the index starts at zero, and the vector loop then reads the wrong elements.
#pragma once

#include <llvm/IR/PassManager.h>

namespace ferry::jit {

struct KeepWrappingIndicesScalar : llvm::PassInfoMixin<KeepWrappingIndicesScalar> {
  static constexpr std::string_view kName = "keep-wrapping-indices-scalar";

  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace ferry::jit
