// The run's mapped methods, by the names that users give. Every other method is left as it is.
#pragma once

#include "hwbridge/mapping/mapped_method.h"

namespace ferry::hwbridge {

// A member of a class, which may have several overloads.
struct MethodName {
  vm::Class& type;
  std::string member;
};

// The functions that take a name throw an InputError, and then select nothing. `why` is for the trace.
//
// In a cluster each node has its own kernels, but all have the same choices. So changes are made on the master, which
// has the workers repeat them.
class Interceptor {
 public:
  // Throws an InputError if the path of the kernels is wrong.
  Interceptor(const Settings& settings, PlacementPolicy& policy, StandingHints& hints);

  MappedMethod& entryOf(vm::Method& method);
  // "app.Align.align"
  MethodName find(vm::Thread& thread, vm::Loader& loader, const std::string& name) const;

  // One for each overload that the implementation fits, to which it is added.
  std::vector<const Selection*> resolve(vm::Thread& thread, const MethodName& name, const std::string& implementation,
                                        std::string_view why);
  void select(vm::Thread& thread, const MethodName& name, const std::string& implementation, std::string_view why);
  static void select(vm::Thread& thread, const Selection& selection);
  static void remove(vm::Thread& thread, const MethodName& name, const std::string& implementation);
  // Each setting is as for Requirements::change.
  void require(vm::Thread& thread, const MethodName& name, std::span<const std::string> settings);
  // Follows @Offload and @Requires. The kernel is sought and built at the first call.
  void applyAnnotations(vm::Thread& thread, vm::Method& method);

  std::vector<MappedMethod*> entries();
  // For `vm ctl`, with the part of each node.
  static std::string describe(vm::Thread& thread);

 private:
  // What each node does.
  static void resolveHere(vm::Thread& thread, vm::Method& method, std::string_view implementation, std::string_view why,
                          uint32_t mastersId);
  static void selectHere(vm::Thread& thread, uint32_t id);
  static void removeHere(vm::Thread& thread, vm::Class& type, std::string_view member, std::string_view implementation);
  static void requireHere(vm::Thread& thread, vm::Method& method, std::string_view setting);
  static std::string describeHere(vm::Thread& thread);

  static inline Interceptor* instance = nullptr;

  MappingContext context_;
  std::mutex mutex_;
  std::deque<MappedMethod> entries_;
  std::map<vm::Method*, MappedMethod*> byMethod_;
};

}  // namespace ferry::hwbridge
