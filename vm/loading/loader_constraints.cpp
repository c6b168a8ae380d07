#include "vm/loading/loader_constraints.h"

#include <fmt/core.h>

#include <map>

#include "vm/calls/exceptions.h"
#include "vm/remote/local_authority.h"

namespace ferry::vm {
namespace {

// Loaders that must agree on one name.
struct Agreement {
  Class* type = nullptr;  // Once one of them has recorded it.
  std::vector<Loader*> loaders;
};

using AgreementsByLoader = std::unordered_map<Loader*, std::shared_ptr<Agreement>>;

// Also held while a class is recorded, so that checking and recording are one step.
std::mutex mutex;
std::map<std::string, AgreementsByLoader, std::less<>> agreementsByName;

// Only the JDK's loaders can define such a class, and each package is in one of its modules.
bool hasOneMeaning(std::string_view name) { return name.starts_with("java/"); }

std::shared_ptr<Agreement> agreementOf(AgreementsByLoader& agreements, Loader& loader, std::string_view name) {
  std::shared_ptr<Agreement>& agreement = agreements[&loader];
  if (agreement == nullptr) agreement = std::make_shared<Agreement>(Agreement{nullptr, {&loader}});
  if (agreement->type == nullptr) agreement->type = loader.findLoaded(name);
  return agreement;
}

// Null if a constraint forbids it.
Class* tryToRecord(Loader& loader, Class& type) {
  if (hasOneMeaning(type.name)) return &loader.record(type);
  std::scoped_lock lock(mutex);
  if (Class* earlier = loader.findLoaded(type.name)) return earlier;
  auto agreements = agreementsByName.find(type.name);
  if (agreements != agreementsByName.end() && agreements->second.contains(&loader)) {
    Class*& agreed = agreements->second[&loader]->type;
    if (agreed != nullptr && agreed != &type) return nullptr;
    agreed = &type;
  }
  return &loader.record(type);
}

Thrown throwViolation(Thread& thread, const std::string& what) {
  return throwNew(thread, "java/lang/LinkageError", "loader constraint violation: " + what);
}

}  // namespace

Result<void> constrainLoaders(Thread& thread, const Class& user, const Class& holder, const MemberInfo& member) {
  if (user.loader == holder.loader || (user.isPartOfJdk() && holder.isPartOfJdk())) return {};
  std::vector<std::string_view> names;
  auto collect = [&](std::string_view type) {
    type.remove_prefix(type.find_first_not_of('['));
    if (type[0] == 'L' && !hasOneMeaning(type.substr(1))) names.push_back(type.substr(1, type.size() - 2));
  };
  collect(member.descriptor[0] == '(' ? forEachParameter(member.descriptor, collect) : member.descriptor);
  for (std::string_view name : names) {
    if (runConfig().authority->tryToConstrain(thread, name, *user.loader, *holder.loader)) continue;
    return throwViolation(thread, fmt::format("the loaders of {} and of {}.{} have different classes named {}",
                                              user.javaName(), holder.javaName(), member.name, dottedName(name)));
  }
  return {};
}

bool LocalAuthority::tryToConstrain(Thread& /*thread*/, std::string_view name, Loader& one, Loader& other) {
  std::scoped_lock lock(mutex);
  if (Class* type = one.findLoaded(name); type != nullptr && type == other.findLoaded(name)) return true;
  AgreementsByLoader& agreements = agreementsByName[std::string(name)];
  std::shared_ptr<Agreement> kept = agreementOf(agreements, one, name);
  std::shared_ptr<Agreement> merged = agreementOf(agreements, other, name);
  if (kept == merged) return true;
  if (kept->type != nullptr && merged->type != nullptr && kept->type != merged->type) return false;
  if (kept->loaders.size() < merged->loaders.size()) kept.swap(merged);
  if (kept->type == nullptr) kept->type = merged->type;
  for (Loader* loader : merged->loaders) agreements[kept->loaders.emplace_back(loader)] = kept;
  return true;
}

Result<Class*> LocalAuthority::recordClass(Thread& thread, Loader& loader, Class& type) {
  if (Class* recorded = tryToRecord(loader, type)) return recorded;
  return throwViolation(thread, fmt::format("a loader wants to load {}, but another that shares a field or a method "
                                            "with it has a different class of that name",
                                            type.javaName()));
}

// A live loader that had recorded a dead class would have kept it, so the others may agree on a new one.
void forgetConstraints(const std::unordered_set<Loader*>& dead) {
  std::scoped_lock lock(mutex);
  std::unordered_set<Agreement*> tidied;
  for (auto& [name, agreements] : agreementsByName) {
    std::erase_if(agreements, [&](const auto& entry) { return dead.contains(entry.first); });
    for (auto& [loader, agreement] : agreements) {
      if (!tidied.insert(agreement.get()).second) continue;
      std::erase_if(agreement->loaders, [&](Loader* party) { return dead.contains(party); });
      if (agreement->type != nullptr && dead.contains(agreement->type->loader)) agreement->type = nullptr;
    }
    std::erase_if(agreements, [](const auto& entry) { return entry.second->loaders.size() < 2; });
  }
  std::erase_if(agreementsByName, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace ferry::vm
