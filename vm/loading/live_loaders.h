// Finds the loaders that must stay, in step with a marker that finds the objects. The world is stopped.
//
// It reads no field of any object, since a replica in a cluster may be empty or outdated.
#pragma once

#include <functional>

#include "vm/loading/loader.h"
#include "vm/threads/safepoint.h"

namespace ferry::vm {

class LiveLoaders {
 public:
  // Begins with the permanent loaders, and those that frames and compile jobs need. A compilation that is under way may
  // have read any profile, so then the classes in profiles stay too.
  LiveLoaders(const WorldStop& stop, bool isCompiling);

  // For each object that the marker reaches.
  void noteReached(Object* object);
  // Visits the roots of the loaders that have been reached since the last call. False if there were none.
  bool visitNewRoots(gc::RootVisitor& visitor);

  const std::unordered_set<Loader*>& unreached() const { return unreached_; }
  // A loader's token is an object that is reached exactly if the loader is: its ClassLoader, or a subloader's first
  // mirror.
  std::vector<Object*> unreachedTokens() const;

 private:
  void reach(Loader& loader);
  void reach(const Class& type);
  void reachFramesOf(Thread& thread);
  void reachReceiversOf(Method& method);

  bool keepsReceivers_;
  std::unordered_multimap<Object*, Loader*> loadersByObject_;  // By their ClassLoaders and mirrors.
  std::unordered_set<Loader*> unreached_;
  std::vector<Loader*> unvisited_;
};

// The calls that count the classes of their receivers.
void forEachProfiledCall(Method& method, const std::function<void(CallLink&)>& visit);

}  // namespace ferry::vm
