// How compiled methods call each other, as LLVM is told it. vm/code/compiled_calls.h describes the convention.
//
// The VM's stubs and the quick tier spell out its registers, but LLVM does not promise to keep them from one version to
// the next. A change would garble arguments without a word, so the JIT tries the convention before it relies on it.
#pragma once

#include <llvm/IR/CallingConv.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/Error.h>

#include <optional>
#include <string>

namespace ferry::jit {

class CodeGenerator;
class Linker;

constexpr llvm::CallingConv::ID kMethodConvention = llvm::CallingConv::PreserveNone;

// An empty function with the convention and the frame of a compiled method.
llvm::Function* createMethodFunction(llvm::Module& module, llvm::FunctionType* type);

// Compiles a small function with this convention, and calls it as the VM calls a method. Says what did not go as the VM
// assumes, if anything. The error is the linker's.
llvm::Expected<std::optional<std::string>> findConventionFault(CodeGenerator& generator, Linker& linker,
                                                               llvm::CallingConv::ID convention);

}  // namespace ferry::jit
