// LLVM compiles some wrong uses of references without complaint, into code that fails only when an object moves.
#pragma once

#include <optional>
#include <string>

namespace llvm {
class Function;
}

namespace ferry::jit {

// What is wrong with the function, if anything. It must be optimised, but have no statepoints yet.
std::optional<std::string> findFault(const llvm::Function& function);

}  // namespace ferry::jit
