// The passes that LLVM runs. They are few: the graph has had the Java-specific ones, and compile time is dear.
#pragma once

namespace llvm {
class Function;
class TargetMachine;
}  // namespace llvm

namespace ferry::jit {

void optimize(llvm::Function& function, llvm::TargetMachine& target, bool hasLoops);
// Afterwards every reference is relocated at every safepoint, and nothing may be optimised any more.
void placeStatepoints(llvm::Function& function, llvm::TargetMachine& target);

}  // namespace ferry::jit
