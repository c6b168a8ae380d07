#include "vm/loading/loader.h"

#include "vm/calls/known.h"
#include "vm/heap/heap_access.h"
#include "vm/remote/local_authority.h"
#include "vm/support/id_table.h"

namespace ferry::vm {
namespace {

constinit KnownField loaderId{"java/lang/ClassLoader", "ferryId"};
constinit KnownClass builtinLoaderClass{"jdk/internal/loader/BuiltinClassLoader"};
constinit KnownClass platformLoaderClass{"jdk/internal/loader/ClassLoaders$PlatformClassLoader"};

IdTable<Loader> loadersById;
std::mutex loadersMutex;
std::vector<Loader*> loaders;

uint32_t storedId(Thread& thread, Handle classLoader) {
  return heap::load<int32_t>(thread, classLoader, loaderId, heap::Order::Volatile);
}

bool isPlatformLoader(Handle classLoader) { return platformLoaderClass.isSupertypeOf(classOf(classLoader)); }

}  // namespace

Loader& Loader::boot() {
  static Loader& loader = *loaders.emplace_back(new Loader(nullptr, /*isPartOfJdk=*/true));
  return loader;
}

Loader& Loader::of(Thread& thread, Handle classLoader) {
  if (!classLoader) return boot();
  uint32_t id = storedId(thread, classLoader);
  if (id == 0) id = runConfig().authority->identifyLoader(thread, classLoader);
  if (Loader* known = loadersById[id]; known != nullptr && known->object()) return *known;
  // Only a worker can meet the object of a loader that it has not made.
  Loader& loader = withId(id, isPlatformLoader(classLoader));
  loader.adopt(classLoader);
  return loader;
}

Loader& Loader::create(Handle classLoader) {
  auto* fresh = new Loader(classLoader.get(), isPlatformLoader(classLoader));
  std::scoped_lock lock(loadersMutex);
  fresh->id_ = loadersById.add(loaders.emplace_back(fresh));
  return *fresh;
}

uint32_t LocalAuthority::identifyLoader(Thread& thread, Handle classLoader) {
  if (uint32_t id = storedId(thread, classLoader)) return id;
  uint32_t fresh = Loader::create(classLoader).id();
  uint32_t earlier = heap::compareAndExchange<int32_t>(thread, classLoader, loaderId, 0, static_cast<int32_t>(fresh));
  return earlier != 0 ? earlier : fresh;
}

Loader& Loader::withId(uint32_t id, bool isPartOfJdk, Loader* owner) {
  if (id == 0) return boot();
  std::scoped_lock lock(loadersMutex);
  if (loadersById[id] == nullptr) {
    Loader* fresh = loaders.emplace_back(new Loader(nullptr, isPartOfJdk));
    fresh->owner_ = owner;
    fresh->id_ = loadersById.add(fresh, id);
  }
  return *loadersById[id];
}

Loader& Loader::newSubloader() {
  auto* subloader = new Loader(nullptr, /*isPartOfJdk=*/false);
  subloader->owner_ = this;
  subloader->isPinned = true;
  std::scoped_lock lock(loadersMutex);
  subloader->id_ = loadersById.add(loaders.emplace_back(subloader));
  return *subloader;
}

bool Loader::isPermanent() const {
  return isPartOfJdk_ || (object_ != nullptr && builtinLoaderClass.isSupertypeOf(classOf(object_)));
}

void Loader::visitAllRoots(gc::RootVisitor& visitor) {
  for (Loader* loader : loaders) loader->visitRoots(visitor);
}

std::vector<Loader*> Loader::all() {
  std::scoped_lock lock(loadersMutex);
  return loaders;
}

void Loader::visitRoots(gc::RootVisitor& visitor) {
  visitor.visit(&object_);
  for (Object*& root : roots_) visitor.visit(&root);
  for (Class& type : classes_) {
    visitor.visit(&type.mirrorRoot);
    visitor.visit(&type.staticsRoot);
  }
}

std::vector<std::unique_ptr<Loader>> Loader::withdraw(const std::unordered_set<Loader*>& dead) {
  std::scoped_lock lock(loadersMutex);
  std::erase_if(loaders, [&](Loader* loader) { return dead.contains(loader); });
  for (Loader* loader : dead) loadersById.remove(loader->id_);
  return {dead.begin(), dead.end()};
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

std::vector<Class*> Loader::recordedClasses() {
  std::scoped_lock lock(mutex_);
  std::vector<Class*> recorded;
  recorded.reserve(classesByName_.size());
  for (const auto& [name, type] : classesByName_) recorded.push_back(type);
  return recorded;
}

Class& Loader::newClass(std::string name, uint32_t id) {
  std::scoped_lock lock(mutex_);
  return classes_.emplace_back(owner_ != nullptr ? *owner_ : *this, *this, std::move(name), id);
}

Method& Loader::newMethod(Class& holder, const MethodInfo& info, MethodKind kind, uint32_t id) {
  std::scoped_lock lock(mutex_);
  return methods_.emplace_back(holder, info, kind, id);
}

CallLink& Loader::newCallLink(const CallLink& link) {
  std::scoped_lock lock(mutex_);
  return callLinks_.emplace_back(link);
}

Object** Loader::newRoot(Object* object) {
  std::scoped_lock lock(mutex_);
  if (freeRoots_.empty()) return &roots_.emplace_back(object);
  Object** root = freeRoots_.back();
  freeRoots_.pop_back();
  *root = object;
  return root;
}

void Loader::releaseRoot(Object** root) {
  std::scoped_lock lock(mutex_);
  *root = nullptr;
  freeRoots_.push_back(root);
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
