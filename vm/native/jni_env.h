// A thread's JNIEnv, its local references, and the way from foreign code back into the VM.
//
// Invariant: foreign code runs with its thread blocked, and sees objects only through roots. A local reference is a
// slot of the thread's handle stack, or an argument's own slot. A jmethodID is a Method*, and a jfieldID a Field*.
#pragma once

#include <jni.h>

#include <vector>

#include "vm/heap/heap_access.h"
#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

// An array between GetPrimitiveArrayCritical and its release.
struct CriticalArray {
  heap::Lease lease;
  Object** array;                       // A global root, since the caller's reference may end before the section.
  std::unique_ptr<uint8_t[]> original;  // What a copy held when it was last in step with the array.
  uint32_t sections = 1;                // Sections of one thread on one array share the copy.
  bool isKnownAsCopy = false;           // The native code has asked, and was told so.
};

class JniEnv : public JNIEnv {
 public:
  explicit JniEnv(Thread& owner);

  // Made at first use.
  static JniEnv& of(Thread& thread);
  static JniEnv& from(JNIEnv* env) { return *static_cast<JniEnv*>(env); }

  // The thread is running for all of these.
  jobject newLocal(Object* object);
  void deleteLocal(jobject reference);
  // A native method's frame is the VM's, and PopLocalFrame cannot end it.
  enum class FrameOwner : bool { Vm, NativeCode };
  void pushFrame(FrameOwner owner) { frames_.push_back({thread.handles.mark(), freeSlots_.size(), owner}); }
  void popFrame();
  FrameOwner frameOwner() const { return frames_.back().owner; }

  Thread& thread;
  std::vector<CriticalArray> criticalArrays;
  // Only for a thread that came through AttachCurrentThread: global roots of the monitors that it holds through JNI.
  bool wasAttachedByJni = false;
  std::vector<Object**> heldMonitors;

 private:
  struct LocalFrame {
    Object** firstSlot;
    size_t firstFreeSlot;
    FrameOwner owner;
  };

  std::vector<LocalFrame> frames_;
  std::vector<Object**> freeSlots_;  // Deleted references, grouped by frame. Each holds null.
};

// Opens every function that foreign code calls. The thread runs while it exists, and the handles made meanwhile are
// freed. An exception that was pending is set aside, since VM code expects none; a new one replaces it.
class JniEntry {
 public:
  explicit JniEntry(JNIEnv* foreign) : env(JniEnv::from(foreign)), thread(env.thread) {
    thread.unblock();
    top_ = thread.handles.mark();
    earlierException_ = thread.takeException();
  }
  ~JniEntry() {
    if (top_ != nullptr) leaveScope();
    thread.block();
  }
  JniEntry(const JniEntry&) = delete;
  JniEntry& operator=(const JniEntry&) = delete;

  // A root of its own, since a weak reference may be cleared at any collection.
  Handle handle(jobject reference) { return thread.root(objectOf(reference)); }
  Class& type(jclass mirror);

  // Makes the function's result. No handle may be used afterwards.
  template <typename Reference = jobject>
  Reference result(Result<Handle> value) {
    Object* object = value.ok() ? value.value().get() : nullptr;
    leaveScope();
    return static_cast<Reference>(env.newLocal(object));
  }

  static Object** rootOf(jobject reference) { return reinterpret_cast<Object**>(reference); }
  static Object* objectOf(jobject reference) { return reference != nullptr ? *rootOf(reference) : nullptr; }
  static jobject referenceTo(Object* const* root) { return reinterpret_cast<jobject>(const_cast<Object**>(root)); }

  JniEnv& env;
  Thread& thread;

 private:
  void leaveScope() {
    if (!thread.hasException()) thread.pendingException = earlierException_.get();
    thread.handles.popTo(std::exchange(top_, nullptr));
  }

  Object** top_;
  Handle earlierException_;
};

// For the few functions that work on the references or the pending exception themselves, and cannot collect.
class RawJniEntry {
 public:
  explicit RawJniEntry(JNIEnv* foreign) : env(JniEnv::from(foreign)), thread(env.thread) { thread.unblock(); }
  ~RawJniEntry() { thread.block(); }
  RawJniEntry(const RawJniEntry&) = delete;
  RawJniEntry& operator=(const RawJniEntry&) = delete;

  JniEnv& env;
  Thread& thread;
};

}  // namespace ferry::vm
