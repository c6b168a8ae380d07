#include "jit/rtl/lowering/regions.h"

#include <fmt/format.h>

#include <unordered_map>

#include "jit/rtl/lowering/obstacles.h"
#include "vm/heap/heap_access.h"

namespace ferry::jit::rtl {
namespace {

constexpr size_t kMostSurveyedObjects = 200'000;

Region& representative(Region& region) {
  return region.mergedInto != nullptr ? representative(*region.mergedInto) : region;
}

void addClass(Region& region, Class* type) {
  if (std::ranges::count(region.classes, type) == 0) region.classes.push_back(type);
}

}  // namespace

bool Region::reaches(const Region& other) const {
  auto rows = children.find(aliasOfElements(BasicType::Reference));
  return this == &other || (rows != children.end() && &representative(*rows->second) == &other);
}

Regions::Regions(const WholeMethod& whole, Graph& graph) : whole_(whole) {
  graph.forEachNode([&](Node* node) {
    for (Node* input : node->inputs) {
      if (input->type == Type::Reference) of(input);
    }
    auto join = [&](Region& region, Node* value) {
      if (!withoutPi(value)->isConstant()) merge(region, of(value));
    };
    if (node->op == Op::Store && node->access.type == BasicType::Reference) {
      join(childOf(of(node->object()), node->access.alias), node->inputs[2]);
    } else if (node->type == Type::Reference && (node->op == Op::Phi || node->op == Op::Select)) {
      for (Node* input : node->inputs) {
        if (input->type == Type::Reference) join(of(node), input);
      }
    } else if (node->op == Op::Return && !node->inputs.empty() && node->inputs[0]->type == Type::Reference) {
      of(node->inputs[0]);
    }
  });
  survey();
}

Region& Regions::add(std::string name) {
  return regions_.emplace_back(Region{std::move(name), static_cast<unsigned>(regions_.size())});
}

Region& Regions::of(Node* reference) {
  reference = withoutPi(reference);
  if (!byNode_.contains(reference)) byNode_[reference] = &find(reference);
  return representative(*byNode_[reference]);
}

Region& Regions::find(Node* reference) {
  if (reference->op == Op::Load) return childOf(of(reference->object()), reference->access.alias);
  Region& region = add(whole_.source.nameOf(*reference));
  if (reference->op == Op::Parameter || reference->op == Op::ObjectConstant) {
    roots_.push_back(reference);
    if (auto origin = whole_.source.originOf(*reference)) region.name = origin->second->name();
    return region;
  }
  // A phi has no objects of its own, so it is fresh if all that it merges is.
  region.isFresh = true;
  if (reference->subject == nullptr) return region;
  if (region.name.empty()) region.name = "new";
  region.allocations = {reference};
  region.classes = {reference->subject};
  if (makesRows(*reference)) {
    Region& rows = childOf(region, aliasOfElements(BasicType::Reference));
    rows.allocations = {reference};
    rows.classes = {reference->subject->component};
  }
  return region;
}

Region& Regions::childOf(Region& region, AliasClass cells) {
  Region*& child = representative(region).children[cells];
  if (child != nullptr) return representative(*child);
  bool isOfStatic = isFieldAlias(cells) && (fieldOf(cells).is(vm::kStatic) || region.name == "this");
  std::string step = isFieldAlias(cells) ? fmt::format(".{}", fieldOf(cells).name()) : "[]";
  child = &add(isOfStatic ? step.substr(1) : region.name + step);
  child->isFresh = region.isFresh;
  return *child;
}

void Regions::merge(Region& left, Region& right) {
  Region* kept = &representative(left);
  Region* gone = &representative(right);
  if (kept == gone) return;
  if (gone->id < kept->id) std::swap(kept, gone);
  gone->mergedInto = kept;
  if (kept->name.empty()) kept->name = gone->name;
  kept->isFresh &= gone->isFresh;
  std::ranges::copy(gone->allocations, std::back_inserter(kept->allocations));
  for (Class* type : gone->classes) addClass(*kept, type);
  for (auto [cells, child] : std::exchange(gone->children, {})) {
    auto [own, isNew] = representative(*kept).children.try_emplace(cells, child);
    if (!isNew) merge(*own->second, *child);
  }
}

// A collection in the middle could hide an alias, which would only make the first call fault.
void Regions::survey() {
  // A child that was made while its region had only a phi in it may have been taken for fresh.
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (Region& region : regions_) {
      for (auto [cells, child] : region.children) {
        if (!region.isFresh) hasChanged |= std::exchange(representative(*child).isFresh, false);
      }
    }
  }
  vm::HandleScope scope(whole_.thread);
  std::deque<std::pair<vm::Handle, Region*>> work;
  for (Node* root : roots_) {
    for (vm::Handle object : whole_.samples.of(root)) work.emplace_back(object, &of(root));
  }
  std::unordered_map<const vm::Object*, std::vector<Region*>> seenIn;
  for (; !work.empty() && seenIn.size() < kMostSurveyedObjects; work.pop_front()) {
    auto [object, region] = work.front();
    std::vector<Region*>& regions = seenIn[object.get()];
    bool isKnown = std::ranges::count(regions, region) != 0;
    for (Region* other : regions) other->isAliased = region->isAliased = true;
    if (isKnown) continue;
    regions.push_back(region);
    region->objects++;
    Class& type = vm::classOf(object);
    addClass(*region, &type);
    if (type.isArray()) region->longestArray = std::max<uint64_t>(region->longestArray, vm::heap::length(object));
    for (auto [cells, child] : region->children) {
      for (vm::Handle target : whole_.samples.follow(object, cells, kMostSurveyedObjects - work.size() / 2)) {
        work.emplace_back(target, &representative(*child));
      }
    }
  }
  // What hangs on an aliased object is reached in two ways too.
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (Region& region : regions_) {
      for (auto [cells, child] : region.children) {
        if (region.isAliased) hasChanged |= !std::exchange(representative(*child).isAliased, true);
      }
    }
  }
}

}  // namespace ferry::jit::rtl
