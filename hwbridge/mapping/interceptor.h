// Takes over the calls of chosen methods. A method gets its dispatcher once and keeps it, so mapping it anew is one
// store. Every other method is left as it is.
#pragma once

#include <map>
#include <mutex>

#include "hwbridge/mapping/offload.h"
#include "hwbridge/placement/hints.h"

namespace ferry::hwbridge {

// The functions that name a kernel throw an InputError, and then change nothing. `why` is a literal, for the trace.
class Interceptor {
 public:
  // Throws an InputError if the path of the kernels is wrong.
  Interceptor(const Settings& settings, PlacementPolicy& policy, StandingHints& hints);
  ~Interceptor();

  // Maps those overloads of `member` that the kernel fits.
  void map(vm::Thread& thread, vm::Class& type, std::string_view member, const std::string& kernel, const char* why);
  void restore(vm::Thread& thread, vm::Class& type, std::string_view member);
  // The kernel is sought and built at the first call. If that fails, every call falls back.
  void mapAtFirstCall(vm::Thread& thread, vm::Method& method, std::string kernel);
  // For the sake of its hints.
  void watch(vm::Thread& thread, vm::Method& method) { entryOf(thread, method); }

  // Those that were mapped to a kernel, and not called.
  std::vector<std::string> unusedMappings();

 private:
  class Entry;

  Entry& entryOf(vm::Thread& thread, vm::Method& method);
  Offload& offloadFor(vm::Thread& thread, vm::Method& method, const KernelChoice& choice);

  const Settings& settings_;
  PlacementPolicy& policy_;
  StandingHints& hints_;
  Catalog catalog_;
  std::mutex mutex_;
  std::map<vm::Method*, std::unique_ptr<Entry>> entries_;
  std::map<std::tuple<vm::Method*, std::filesystem::path, Implementation>, Offload*> offloads_;
};

}  // namespace ferry::hwbridge
