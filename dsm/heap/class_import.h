// How a worker comes by a class. The master has defined it and made every check, so it is only built again here, under
// the same ids. No Java code runs, and nothing waits for another node.
#pragma once

#include "vm/loading/loader.h"

namespace ferry::dsm {

struct ClassDescription {
  static ClassDescription of(const vm::Class& type);

  uint32_t id = 0;
  uint32_t loaderId = 0;
  uint32_t subloaderId = 0;  // 0 if the loader stores the class itself.
  bool loaderIsPartOfJdk = false;
  std::string name;
  vm::BasicType basicType = vm::BasicType::Reference;
  bool isHidden = false;
  bool honoursVmAnnotations = false;
  // These classes come first. 0 stands for none.
  uint32_t superId = 0;
  uint32_t componentId = 0;
  uint32_t nestHostId = 0;
  std::vector<uint32_t> interfaceIds;
  std::vector<uint32_t> methodIds;
  std::vector<uint8_t> bytes;  // Empty if every node can read them from its own JDK.
};

// The class has no mirror or statics yet, and cannot be found by name.
vm::Class& importClass(vm::Thread& thread, ClassDescription description);
// Once it has them.
void publishImportedClass(vm::Thread& thread, vm::Class& type);

// Those that the VM takes for granted, which a worker gets before any other.
std::vector<vm::Class*> coreClasses(vm::Thread& thread);

}  // namespace ferry::dsm
