// LLVM's back end for this processor, writing into the VM's code cache.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Support/raw_ostream.h>

#include <memory>
#include <string>

#include "vm/code/compile_broker.h"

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
  std::optional<vm::Refusal> generate(llvm::Module& module, std::span<vm::SiteState> states, vm::CompiledCode& code);
  // What `generate` would make of the module.
  std::string assemblyOf(const llvm::Module& module) const;

 private:
  std::unique_ptr<llvm::TargetMachine> target_;
  llvm::SmallString<0> objectFile_;
  llvm::raw_svector_ostream objectStream_{objectFile_};
  // Setting these up costs more than running them on a small method.
  llvm::legacy::PassManager passes_;
};

}  // namespace ferry::jit
