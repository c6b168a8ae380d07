#include "vm/runtime/loader.h"

#include "vm/runtime/heap_access.h"
#include "vm/runtime/known.h"
#include "vm/support/id_table.h"

namespace ferry::vm {
namespace {

constinit KnownField loaderId{"java/lang/ClassLoader", "ferryId"};
constinit KnownClass platformLoaderClass{"jdk/internal/loader/ClassLoaders$PlatformClassLoader"};

IdTable<Loader> loadersById;
std::mutex loadersMutex;
std::vector<Loader*> loaders;

}  // namespace

Loader& Loader::boot() {
  static Loader& loader = *loaders.emplace_back(new Loader(nullptr, /*isPartOfJdk=*/true));
  return loader;
}

Loader& Loader::of(Thread& thread, Handle classLoader) {
  if (!classLoader) return boot();
  int32_t id = heap::load<int32_t>(thread, classLoader, loaderId, heap::Order::Volatile);
  if (id != 0) return *loadersById[id];
  auto* fresh = new Loader(classLoader.get(), platformLoaderClass.isSupertypeOf(classOf(classLoader)));
  {
    std::scoped_lock lock(loadersMutex);
    loaders.push_back(fresh);
  }
  id =
      heap::compareAndExchange<int32_t>(thread, classLoader, loaderId, 0, static_cast<int32_t>(loadersById.add(fresh)));
  return id != 0 ? *loadersById[id] : *fresh;
}

void Loader::visitAllRoots(gc::RootVisitor& visitor) {
  for (Loader* loader : loaders) {
    visitor.visit(&loader->object_);
    for (Object*& root : loader->roots_) visitor.visit(&root);
    for (Class& type : loader->classes_) {
      visitor.visit(&type.mirrorRoot);
      visitor.visit(&type.staticsRoot);
    }
  }
}

Class* Loader::findLoaded(std::string_view name) {
  std::scoped_lock lock(mutex_);
  auto found = classesByName_.find(name);
  return found != classesByName_.end() ? found->second : nullptr;
}

Class& Loader::record(Class& type) {
  std::scoped_lock lock(mutex_);
  return *classesByName_.try_emplace(type.name, &type).first->second;
}

std::vector<Class*> Loader::definedClasses() {
  std::scoped_lock lock(mutex_);
  std::vector<Class*> defined;
  for (Class& type : classes_) {
    if (type.hub != nullptr) defined.push_back(&type);
  }
  return defined;
}

Class& Loader::newClass(std::string name) {
  std::scoped_lock lock(mutex_);
  return classes_.emplace_back(*this, std::move(name));
}

Method& Loader::newMethod(Class& holder, const MethodInfo& info, MethodKind kind) {
  std::scoped_lock lock(mutex_);
  return methods_.emplace_back(holder, info, kind);
}

CallLink& Loader::newCallLink(const CallLink& link) {
  std::scoped_lock lock(mutex_);
  return callLinks_.emplace_back(link);
}

Object** Loader::newRoot(Object* object) {
  std::scoped_lock lock(mutex_);
  return &roots_.emplace_back(object);
}

Handle Loader::findModule(std::string_view package) {
  std::scoped_lock lock(mutex_);
  auto found = modulesByPackage_.find(std::string(package));
  return found != modulesByPackage_.end() ? Handle(found->second) : Handle();
}

void Loader::addModule(Handle module, const std::vector<std::string>& packages) {
  Object** root = newRoot(module.get());
  std::scoped_lock lock(mutex_);
  for (const std::string& package : packages) modulesByPackage_.try_emplace(package, root);
}

}  // namespace ferry::vm
