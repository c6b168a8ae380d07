// A method that has, or may get, other implementations, and which of them each thread has selected.
//
// A call reads its selection once and finishes where it began, so selecting is one store. While no thread could go
// anywhere but to the Java body, the method has no dispatcher, and is called and inlined like any other.
#pragma once

#include <map>

#include "hwbridge/mapping/chooser.h"
#include "hwbridge/placement/hints.h"

namespace ferry::hwbridge {

class MappedMethod;

// What every mapped method of a run shares.
struct MappingContext {
  const Settings& settings;
  PlacementPolicy& policy;
  StandingHints& hints;
  Catalog catalog;
};

// Where calls go. Never changed and never freed, since a call in flight may still use it.
struct Selection {
  enum class Kind : uint8_t {
    Java,
    Fixed,
    Auto,
    Unbuilt,  // `text` names what the first call will build.
    Broken,   // That has failed, and `failure` says why.
  };

  // For Java, which may hold no pointer.
  // The ids that Java sees are the master's, and name a selection on every node.
  static const Selection& byId(uint32_t id);
  void answerTo(uint32_t mastersId) const;

  MappedMethod& method;
  Kind kind;
  std::string why;  // For the trace.
  Candidate* candidate;
  std::string text;
  std::string failure;
  uint32_t id;
  mutable std::atomic<const Selection*> built = nullptr;  // What an unbuilt one has become.
};

// The ids of what the calling thread has selected for itself, by the method's number; 0 for nothing.
std::vector<int32_t>& ownSelections();

class MappedMethod final : public vm::Dispatcher {
 public:
  MappedMethod(vm::Method& method, size_t number, MappingContext& context);

  vm::Method& method() const { return method_; }
  const JavaBody& body() const { return body_; }
  Chooser& chooser() { return chooser_; }

  // `name` is java, auto, auto:KERNEL,... or a kernel, which is built and added. Null if it does not fit the method.
  // A signature does not say what a kernel computes, so a bare auto has only the kernels that were named for this
  // method, or else a generated one. A kernel is generated only once there are a call's `arguments`, in a frame; until
  // then the selection is unbuilt. Throws an InputError.
  const Selection* resolve(vm::Thread& thread, const std::string& name, std::string_view why,
                           const vm::Slot* arguments = nullptr);
  // Follows @Offload. What it names is sought and built at the first call, and is tied to the method for `auto`.
  void selectAnnotated(vm::Thread& thread, const std::string& name);
  const Selection& selection(Selection::Kind kind, std::string_view why, Candidate* candidate = nullptr,
                             const std::string& text = {}, const std::string& failure = {});
  void select(vm::Thread& thread, const Selection& selection);
  // The calling thread selects for itself; 0 stands for whatever the process has selected.
  void selectForThread(vm::Thread& thread, uint32_t selectionId);
  // From now on every call is intercepted.
  void keepDispatcher(vm::Thread& thread);

  void noteCalled() { wasCalled_ = true; }
  bool isUnused();
  // For `vm ctl`. Empty if there is nothing to say.
  std::string describe();

  vm::Slot dispatch(vm::Thread& thread, vm::Method& method, vm::Slot* arguments) override;

 private:
  Candidate& add(vm::Thread& thread, const KernelChoice& choice);
  KernelChoice findOrGenerate(vm::Thread& thread, const std::string& name, const vm::Slot* arguments);
  bool mayPostpone(const InputError& error) const;
  const Selection& resolveBareAuto(vm::Thread& thread, const vm::Slot* arguments);
  const Selection& build(vm::Thread& thread, const Selection& unbuilt, const vm::Slot* arguments);
  void updateDispatcher(vm::Thread& thread);
  void beginTrial(const std::string& name, Candidate& candidate);

  vm::Method& method_;
  const size_t number_;
  MappingContext& context_;
  JavaBody body_;
  Chooser chooser_;
  std::vector<std::string> annotatedKernels_;  // Set before the class is published.
  std::mutex mutex_;
  std::mutex building_;    // Only blocked threads wait for it.
  int postponements_ = 0;  // Under building_.
  std::deque<Selection> selections_;
  std::map<std::string, Offload*> offloads_;  // By the kernel's id.
  std::atomic<const Selection*> selected_;
  std::atomic<Candidate*> onTrial_ = nullptr;  // The first call after the trial's end removes it.
  std::atomic<int64_t> trialEndNanos_ = 0;
  std::atomic<bool> keepsDispatcher_ = false;
  std::atomic<bool> wasCalled_ = false;
  std::atomic<bool> hasChosen_ = false;  // Under `auto`.
};

// Says why the kernel that `name` stands for fits none of the overloads.
[[noreturn]] void refuseMisfit(const Catalog& catalog, const std::string& name, std::span<vm::Method* const> overloads);

}  // namespace ferry::hwbridge
