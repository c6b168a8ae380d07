#include "hwbridge/mapping/hazards.h"

#include <fmt/format.h>

#include <map>

namespace ferry::hwbridge {
namespace {

// A kernel reads ahead and writes late, so it does not see its own writes where Java does.
std::optional<std::string> findAliasing(const HeldObjects& objects) {
  for (const HeldObject& held : objects.all()) {
    if (held.alias.empty() || held.writes.empty() || !held.cells.type().isArray()) continue;
    return fmt::format("`{}` and `{}` are the same array, and the kernel writes to it", held.path(), held.alias);
  }
  return std::nullopt;
}

// Two ways to an object are two ways to all that hangs on it.
std::optional<std::string> findAliasedAncestor(const HeldObjects& objects) {
  std::vector<const HeldObject*> aliased;  // By handle: the object itself, or the nearest of its ancestors.
  for (const HeldObject& held : objects.all()) {
    const HeldObject* inherited =
        held.parent != nullptr ? aliased[(held.parent->address >> FERRY_OFFSET_BITS) - 1] : nullptr;
    const HeldObject* twice = aliased.emplace_back(held.alias.empty() ? inherited : &held);
    if (twice == nullptr || held.writes.empty()) continue;
    return fmt::format("`{}` and `{}` are the same object, and the kernel writes to `{}`", twice->path(), twice->alias,
                       held.path());
  }
  return std::nullopt;
}

// The last beat of a read may overhang its array. If an output ends within that overhang, its last elements may have
// been computed from zeros, where Java throws.
std::optional<std::string> findShortInput(const HeldObjects& objects) {
  std::map<std::pair<const vm::Class*, uint64_t>, const HeldObject*> outputs;  // By type and size.
  for (const HeldObject& held : objects.all()) {
    if (!held.writes.empty()) outputs.try_emplace({&held.cells.type(), held.cells.bytes()}, &held);
  }
  for (const HeldObject& input : objects.all()) {
    auto next = outputs.upper_bound({&input.cells.type(), input.cells.bytes()});
    if (next == outputs.end()) continue;
    const HeldObject& output = *next->second;
    if (&output.cells.type() != &input.cells.type() || output.cells.bytes() > input.paddedBytes) continue;
    return fmt::format("`{}` ({}) is shorter than `{}` ({}), and the kernel has read past its end", input.path(),
                       input.cells.describe(), output.path(), output.cells.describe());
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> findHazard(const HeldObjects& objects, const Manifest& manifest) {
  if (manifest.aliases) return *manifest.aliases == Aliases::None ? findAliasedAncestor(objects) : std::nullopt;
  if (std::optional<std::string> aliasing = findAliasing(objects)) return aliasing;
  return findShortInput(objects);
}

}  // namespace ferry::hwbridge
