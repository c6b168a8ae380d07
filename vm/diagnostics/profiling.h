// What a profiler gets from the VM: counts for each method, and a close look at chosen stretches of a run.
//
// The counts lie behind each Thread, so compiled code reaches them as it does the thread's own, and threads never
// write to the same cache line.
#pragma once

#include "vm/heap/barriers.h"
#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

// Whether compiled code must count just what the interpreter would. A profile can do without the inner workings of
// method handles and exceptions, and without reads and writes.
inline bool countsExactly() { return runConfig().barriers.counts && !runConfig().isProfiling; }

struct MethodCounts {
  uint64_t calls;      // Inlined and recursive ones too.
  uint64_t bytecodes;  // Without those of its callees. A trap may lose a few.
};

constexpr size_t kMostProfiledMethods = size_t{1} << 21;
constexpr size_t kProfiledThreadBytes = sizeof(Thread) + kMostProfiledMethods * sizeof(MethodCounts);

// The counts of any other method mean nothing.
inline bool isProfiled(const Method& method) {
  return runConfig().isProfiling && method.id < kMostProfiledMethods && !method.holder->isPartOfJdk();
}

// From the start of a Thread.
inline size_t methodCountsOffset(const Method& method) {
  return sizeof(Thread) + (method.id < kMostProfiledMethods ? method.id : 0) * sizeof(MethodCounts);
}

inline MethodCounts& countsOf(const Thread& thread, const Method& method) {
  return *pointerAt<MethodCounts>(addressOf(&thread) + methodCountsOffset(method));
}

// A thread that has an observer interprets all that it calls. No hook may block or collect, and each may end the
// observation by clearing Thread::observer.
class Observer {
 public:
  // A bytecode has read or written `value` there.
  virtual void accessed(Thread& thread, Object* object, size_t offset, size_t bytes, gc::Access access, Slot value) = 0;
  virtual void callsNative(Thread& thread, const Method& method, const Slot* arguments) = 0;
  // Now and then in a loop, which need not access anything.
  virtual void loops(Thread& thread) = 0;
  // The VM has run so many bytecodes for its own ends, such as loading a class. They were not observed.
  virtual void skipped(uint64_t bytecodes) = 0;

 protected:
  ~Observer() = default;
};

// Around Java code that the VM calls for its own ends.
class Unobserved {
 public:
  explicit Unobserved(Thread& thread)
      : thread_(thread), paused_(std::exchange(thread.observer, nullptr)), bytecodes_(thread.counts.bytecodes) {}
  ~Unobserved() {
    if (paused_ == nullptr) return;
    thread_.observer = paused_;
    paused_->skipped(thread_.counts.bytecodes - bytecodes_);
  }
  Unobserved(const Unobserved&) = delete;
  Unobserved& operator=(const Unobserved&) = delete;

 private:
  Thread& thread_;
  Observer* paused_;
  uint64_t bytecodes_;
};

}  // namespace ferry::vm
