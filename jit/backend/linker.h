// Links object files into the code cache, through an ORC session and JITLink.
//
//   LinkedFunction linked = llvm::cantFail(linker.link(*generator.generate(function)));
//   ... call linked.entry ...
//   linked.memory.reset();  // Frees the code, its constants and its symbol.
//
// Compiled code holds the addresses of the VM's functions as constants, and reaches other methods through their
// entries. So the only symbols to resolve are the C library's functions that LLVM itself calls, such as fmod.
//
// One thread links, and any thread may free. The linking thread goes on while the world is stopped, and never waits for
// a safepoint with one of ORC's locks held. So a thread that has stopped the world can always get those locks.
#pragma once

#include <llvm/Object/ObjectFile.h>

#include <memory>

#include "vm/code/code_cache.h"

namespace ferry::jit {

struct LinkedFunction {
  Address entry;
  AddressRange code;  // Without the constants. It may begin before the entry.
  std::unique_ptr<vm::LinkedMemory> memory;
};

// It must outlive all that it has linked.
class Linker {
 public:
  Linker();
  ~Linker();

  // The object file defines one function, whose name no live function has. It is not needed after the call.
  // The error's message is vm::kCodeCacheIsFull if there was no room. A failure leaves nothing behind.
  llvm::Expected<LinkedFunction> link(const llvm::object::ObjectFile& object);

 private:
  // ORC's headers are slow to compile, so they stay out of this one.
  class Session;
  std::unique_ptr<Session> session_;
};

}  // namespace ferry::jit
