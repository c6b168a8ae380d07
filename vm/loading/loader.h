// The VM's side of a class loader. It owns the classes that it defines, their methods, and the roots they need.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "vm/calls/decoded_code.h"
#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

class Loader {
 public:
  static Loader& boot();
  // The boot loader for null.
  static Loader& of(Thread& thread, Handle classLoader);
  // For the master: a loader with a new id.
  static Loader& create(Handle classLoader);
  // For a worker, to which the master's loaders become known one by one. A new one has no object until it adopts one.
  static Loader& withId(uint32_t id, bool isPartOfJdk, Loader* owner = nullptr);
  void adopt(Handle classLoader) { object_ = classLoader.get(); }
  static void visitAllRoots(gc::RootVisitor& visitor);
  static std::vector<Loader*> all();
  void visitRoots(gc::RootVisitor& visitor);
  // Takes them off the list of all, so that their roots keep nothing alive.
  static std::vector<std::unique_ptr<Loader>> withdraw(const std::unordered_set<Loader*>& dead);

  // A subloader only stores one hidden class of this loader, so that the class can be unloaded alone. It starts pinned.
  Loader& newSubloader();
  // Null unless this is a subloader.
  Loader* owner() const { return owner_; }
  std::atomic<bool> isPinned = false;  // Keeps it loaded.

  uint32_t id() const { return id_; }
  bool isBoot() const { return id_ == 0; }
  bool isPartOfJdk() const { return isPartOfJdk_; }
  // One of the JDK's three, which are never unloaded.
  bool isPermanent() const;
  Handle object() const { return Handle(&object_); }

  // A class that this loader has defined or been asked for; null if there is none.
  Class* findLoaded(std::string_view name);
  // Makes `type` the answer for its name, unless there is one already. Returns the answer.
  Class& record(Class& type);
  std::vector<Class*> definedClasses();
  std::vector<Class*> recordedClasses();

  // These live as long as the loader.
  Class& newClass(std::string name, uint32_t id = 0);
  Method& newMethod(Class& holder, const MethodInfo& info, MethodKind kind = MethodKind::Ordinary, uint32_t id = 0);
  CallLink& newCallLink(const CallLink& link);
  Object** newRoot(Object* object);
  void releaseRoot(Object** root);

  // Packages are named with slashes. Null if the package is in no named module of this loader.
  Handle findModule(std::string_view package);
  void addModule(Handle module, const std::vector<std::string>& packages);

 private:
  Loader(Object* object, bool isPartOfJdk) : object_(object), isPartOfJdk_(isPartOfJdk) {}

  uint32_t id_ = 0;
  Object* object_;
  bool isPartOfJdk_;
  Loader* owner_ = nullptr;
  std::mutex mutex_;
  std::unordered_map<std::string_view, Class*> classesByName_;
  std::unordered_map<std::string, Object**> modulesByPackage_;
  std::deque<Class> classes_;
  std::deque<Method> methods_;
  std::deque<CallLink> callLinks_;
  std::deque<Object*> roots_;
  std::vector<Object**> freeRoots_;
};

}  // namespace ferry::vm
