// LLVM's back end for this processor, writing into the VM's code cache.
#pragma once

#include <memory>
#include <string>

#include "vm/runtime/compiled_code.h"

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
}  // namespace llvm

namespace ferry::jit {

class CodeGenerator {
 public:
  CodeGenerator();
  ~CodeGenerator();

  llvm::TargetMachine& target() const { return *target_; }
  std::unique_ptr<llvm::Module> newModule(llvm::LLVMContext& context) const;

  // Fills in the code's addresses and call sites. False if the code cache is full.
  bool generate(llvm::Module& module, vm::CompiledCode& code) const;
  // What `generate` would make of the module.
  std::string assemblyOf(const llvm::Module& module) const;

 private:
  std::unique_ptr<llvm::TargetMachine> target_;
};

}  // namespace ferry::jit
