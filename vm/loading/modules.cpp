#include "vm/loading/modules.h"

#include <fmt/core.h>

#include <mutex>
#include <set>
#include <tuple>

#include "vm/calls/exceptions.h"
#include "vm/calls/known.h"
#include "vm/heap/heap_access.h"
#include "vm/heap/strings.h"
#include "vm/loading/class_loading.h"
#include "vm/remote/local_authority.h"

namespace ferry::vm {
namespace {

constinit KnownField moduleId{"java/lang/Module", "ferryId"};
constinit KnownField moduleLoader{"java/lang/Module", "loader"};
constinit KnownField moduleName{"java/lang/Module", "name"};

std::atomic<ModuleId> lastModuleId = 0;

std::mutex rightsMutex;
std::set<std::pair<ModuleId, ModuleId>> reads;
std::set<std::tuple<ModuleId, ModuleId, std::string>> exports;
std::vector<std::pair<Loader*, ModuleId>> mortalModules;

struct Module {
  ModuleId id;
  Handle name;  // Null for an unnamed module.

  // The group that it belongs to.
  ModuleId group() const { return name ? kAllModules : kAllUnnamedModules; }
};

Module homeOf(Thread& thread, const Class& type) {
  Handle module = moduleOf(thread, type);
  return {moduleIdOf(thread, module), heap::load<Handle>(thread, module, moduleName)};
}

bool canRead(const Module& reader, const Module& read) {
  std::scoped_lock lock(rightsMutex);
  return !reader.name || reads.contains({reader.id, read.id}) || reads.contains({reader.id, read.group()});
}

bool isExported(const Module& exporter, const std::string& package, const Module& user) {
  std::scoped_lock lock(rightsMutex);
  auto isExportedTo = [&](ModuleId audience) { return exports.contains({exporter.id, audience, package}); };
  return !exporter.name || isExportedTo(kAllModules) || isExportedTo(user.group()) || isExportedTo(user.id);
}

std::string describe(Thread& thread, const Module& module) {
  return module.name ? "module " + toModifiedUtf8(thread, module.name) : "unnamed module";
}

}  // namespace

ModuleId moduleIdOf(Thread& thread, Handle module) {
  if (ModuleId id = heap::load<int32_t>(thread, module, moduleId, heap::Order::Volatile)) return id;
  ModuleId fresh = ++lastModuleId;
  HandleScope scope(thread);
  if (Loader& loader = Loader::of(thread, heap::load<Handle>(thread, module, moduleLoader)); !loader.isPermanent()) {
    std::scoped_lock lock(rightsMutex);
    mortalModules.emplace_back(&loader, fresh);
  }
  ModuleId earlier = heap::compareAndExchange<int32_t>(thread, module, moduleId, 0, fresh);
  return earlier != 0 ? earlier : fresh;
}

void addReads(ModuleId reader, ModuleId read) {
  std::scoped_lock lock(rightsMutex);
  reads.emplace(reader, read);
}

void addExports(ModuleId exporter, std::string package, ModuleId audience) {
  std::scoped_lock lock(rightsMutex);
  exports.emplace(exporter, audience, std::move(package));
}

Result<void> checkModuleAccess(Thread& thread, const Class& from, const Class& target) {
  if (target.isArray()) return checkModuleAccess(thread, from, *target.component);
  if (target.isPrimitive() || from.isPartOfJdk()) return {};
  return runConfig().authority->checkModuleAccess(thread, from, target);
}

Result<void> LocalAuthority::checkModuleAccess(Thread& thread, const Class& from, const Class& target) {
  HandleScope scope(thread);
  Module user = homeOf(thread, from);
  Module owner = homeOf(thread, target);
  if (user.id == owner.id) return {};
  bool isRead = canRead(user, owner);
  if (isRead && isExported(owner, std::string(target.packageName()), user)) return {};

  std::string userName = describe(thread, user);
  std::string ownerName = describe(thread, owner);
  std::string reason =
      isRead ? fmt::format("{} does not export {} to {}", ownerName, dottedName(target.packageName()), userName)
             : fmt::format("{} does not read {}", userName, ownerName);
  return throwNew(thread, "java/lang/IllegalAccessError",
                  fmt::format("class {} (in {}) cannot access class {} (in {}) because {}", from.javaName(), userName,
                              target.javaName(), ownerName, reason));
}

void forgetModules(const std::unordered_set<Loader*>& dead) {
  std::scoped_lock lock(rightsMutex);
  std::unordered_set<ModuleId> gone;
  for (auto [loader, id] : mortalModules) {
    if (dead.contains(loader)) gone.insert(id);
  }
  std::erase_if(mortalModules, [&](const auto& module) { return gone.contains(module.second); });
  auto concernsTheGone = [&](const auto& right) {
    return gone.contains(std::get<0>(right)) || gone.contains(std::get<1>(right));
  };
  std::erase_if(reads, concernsTheGone);
  std::erase_if(exports, concernsTheGone);
}

}  // namespace ferry::vm
