// The two operations that mix references and integers. LLVM would reuse such an integer across a safepoint, after the
// object has moved. So each is an opaque call while the code is optimised, and is expanded once statepoints exist.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "jit/ir/target.h"

namespace ferry::jit {

// The reference to the object that has just been formatted at this address.
llvm::Value* emitAsObject(llvm::IRBuilder<>& ir, llvm::Value* address);
void emitMarkCard(llvm::IRBuilder<>& ir, llvm::Value* slot);

void expandLateOperations(llvm::Module& module, const Target& target);

}  // namespace ferry::jit
