// The authority of the master, and of a VM without a cluster: it decides everything itself.
//
// It has no state. Each function is defined beside the tables that it reads and writes, in the file named above it.
#pragma once

#include "vm/remote/authority.h"

namespace ferry::vm {

class LocalAuthority final : public Authority {
 public:
  // vm/remote/local_authority.cpp
  void begin(Thread& thread) override;
  Class* findStartupClass(std::string_view name) override;
  Method* findMethod(Thread& thread, uint32_t id) override;
  NativeFunction entryOfMastersNative(NativeFunction function) override;
  Result<void> linkJniMethod(Thread& thread, Method& method, JniLinker linker) override;

  // vm/loading/class_loading.cpp
  Result<Class*> loadBootClass(Thread& thread, std::string_view name) override;
  Result<Class*> askLoader(Thread& thread, Loader& loader, std::string_view name) override;
  Result<Class*> defineClass(Thread& thread, Loader& loader, std::vector<uint8_t> bytes,
                             const ClassDefinition& definition) override;
  Result<Class*> createArrayClass(Thread& thread, Class& component) override;
  Handle moduleOf(Thread& thread, const Class& type) override;

  // vm/loading/hub_space.cpp
  Address findRoomForHubs(Thread& thread, const Class& type, size_t bytes) override;

  // vm/loading/loader.cpp
  uint32_t identifyLoader(Thread& thread, Handle classLoader) override;

  // vm/loading/loader_constraints.cpp
  Result<Class*> recordClass(Thread& thread, Loader& loader, Class& type) override;
  bool tryToConstrain(Thread& thread, std::string_view name, Loader& one, Loader& other) override;

  // vm/loading/modules.cpp
  Result<void> checkModuleAccess(Thread& thread, const Class& from, const Class& target) override;

  // vm/loading/class_linking.cpp
  Result<void> linkClass(Thread& thread, Class& type) override;

  // vm/loading/resolution.cpp
  Result<Class*> settleClassEntry(Thread& thread, Class& from, uint16_t index, Class* type, Handle failure) override;
  Result<Handle> linkConstant(Thread& thread, Class& from, uint16_t index) override;

  // vm/loading/method_handles.cpp
  Result<Adapter> linkCallSite(Thread& thread, Method& method, const Bytecode& bytecode) override;
  void noteNewLinker(Method& linker) override;

  // vm/loading/class_initialization.cpp
  Result<InitializationClaim> claimInitialization(Thread& thread, Class& type) override;
  void finishInitialization(Thread& thread, Class& type, ClassState state, std::string_view failure) override;

  // vm/heap/strings.cpp
  Handle internString(Thread& thread, std::string_view text, Handle string) override;
  Result<Handle> internText(Thread& thread, std::string_view text) override;

  // vm/heap/finalization.cpp
  int64_t countBusyReferenceHandlers(Thread& thread) override;
  int64_t countQueuedFinalizers(Thread& thread) override;

  // vm/threads/java_threads.cpp
  void countNonDaemonThreads(Thread& thread, int32_t change) override;
};

}  // namespace ferry::vm
