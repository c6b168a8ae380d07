// Unloading (JLS 12.7). A loader goes, with all its classes, once nothing refers to it, to one of its classes or to an
// instance of one. The collectors know nothing of it: a pass of its own finds such loaders and drops their roots, and
// the full collection that follows frees their objects. A hidden class may have a subloader, and then goes alone.
// In a cluster, the marking of the cluster-wide collection takes the place of that pass.
//
// Invariant: outside its own loader, a Class* or Method* is kept across a collection only by a loader that has recorded
// the class, a frame, a backtrace, a parcel, a compile job, a call's profile, or compiled code. The last two are
// cleared, and the others keep the class. C++ code that keeps one in any other way must call keepLoaded.
#pragma once

#include "vm/loading/loader.h"

namespace ferry::vm {

// Until the innermost HandleScope ends.
inline void keepLoaded(Thread& thread, const Class& type) {
  if (!type.storage->isPartOfJdk()) thread.root(type.mirrorRoot);
}

void keepLoadedForGood(const Class& type);

// For a caller that has stopped the world, and has found the dead with LiveLoaders.
void unloadAndCollect(Thread& thread, const std::unordered_set<Loader*>& dead, gc::Effort effort, const char* cause);

// Does nothing, and returns false, unless the program has something that could go.
bool collectAndUnload(Thread& thread, gc::Effort effort, const char* cause);

// Call before a loader defines a class of so many bytes. Unloads once enough have been defined since the last time.
void unloadIfDue(Thread& thread, const Loader& loader, size_t classFileBytes);

// Around a compilation, which reads profiles and classes that nothing keeps alive. The thread is running.
class UnloadingDelay {
 public:
  explicit UnloadingDelay(Thread& thread);
  ~UnloadingDelay();
  UnloadingDelay(const UnloadingDelay&) = delete;
  UnloadingDelay& operator=(const UnloadingDelay&) = delete;

  // For a cluster, whose other nodes must not wait for this one's compiler. The world is stopped.
  static bool isAnyHeld();
};

}  // namespace ferry::vm
