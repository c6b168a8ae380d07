// LLVM's back end for this processor, which turns a module into an object file in memory.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/raw_ostream.h>

#include <memory>
#include <string>

namespace llvm {
class Function;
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

  // The function is the only one in its module. It gets a name that no other has had, as the linker needs.
  // The result is good until the next call.
  std::unique_ptr<llvm::object::ObjectFile> generate(llvm::Function& function);
  // What `generate` would make of the module.
  std::string assemblyOf(const llvm::Module& module) const;

 private:
  std::unique_ptr<llvm::TargetMachine> target_;
  uint64_t generatedCount_ = 0;
  llvm::SmallString<0> objectFile_;
  llvm::raw_svector_ostream objectStream_{objectFile_};
  // Setting these up costs more than running them on a small method.
  llvm::legacy::PassManager passes_;
};

}  // namespace ferry::jit
