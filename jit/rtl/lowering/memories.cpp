#include "jit/rtl/lowering/memories.h"

#include <fmt/format.h>

#include "jit/rtl/lowering/obstacles.h"
#include "jit/rtl/lowering/refusal.h"

namespace ferry::jit::rtl {
namespace {

// For a region of which nothing is known.
constexpr uint64_t kUsualObjects = 128;
constexpr uint64_t kUsualLength = 1024;

unsigned cellBitsOf(BasicType type) { return type == BasicType::Reference ? kHandleBits : 8U << vm::sizeShift(type); }

}  // namespace

Memories::Memories(WholeMethod& whole, Dataflow& dataflow)
    : whole_(whole), dataflow_(dataflow), regions_(whole, whole.graph) {
  std::vector<Node*> accesses;
  std::vector<const Node*> traps = findTraps(whole.graph);
  whole.graph.forEachNode([&](Node* node) {
    if (traps[node->block->order] != nullptr) return;
    if (node->isAccess()) accesses.push_back(node);
    if (node->op == Op::Store) stores_.push_back(node);
    if (node->op == Op::Return && whole.method.returnType == BasicType::Reference) results_.push_back(node->inputs[0]);
  });
  writesAliases_ = std::ranges::any_of(stores_, [&](Node* store) { return regions_.of(store->object()).isAliased; });
  for (Node* store : stores_) {
    refuseEscape(store);
    Memory& memory = ofAccess(*store);
    memory.isWritten = true;
    writers_.emplace(&memory, store->block);
  }
  for (Node* access : accesses) {
    Memory& memory = ofAccess(*access);
    if (memory.holdsReferences) {
      bool isAliased = regions_.childOf(regions_.of(access->object()), access->access.alias).isAliased;
      memory.holdsDistinctObjects &= !memory.isWritten && !isAliased && !writesAliases_;
    }
    dataflow.assumesNoAliases |= !memory.isFresh && std::ranges::any_of(stores_, [&](Node* store) {
      const Memory& written = ofAccess(*store);
      return store->access.alias == access->access.alias && &written != &memory && !written.isFresh;
    });
  }
}

void Memories::refuseEscape(Node* store) {
  if (store->access.type != BasicType::Reference || regions_.of(store->object()).isFresh) return;
  const Region& stored = regions_.of(store->inputs[2]);
  if (stored.allocations.empty()) return;
  throw Refusal{whole_.source.lineOf(*store), "it may store a new array in an object that outlives the call",
                "return the array, or make it before the call"};
}

Memory& Memories::add(Memory memory) {
  memory.id = static_cast<unsigned>(dataflow_.memories.size());
  memory.objects = 0;
  return dataflow_.memories.emplace_back(std::move(memory));
}

void Memories::addSizes(Memory& memory, const Region& region) {
  if (!members_.emplace(&memory, &region).second) return;
  bool isKnown = region.objects != 0 && region.allocations.empty();
  bool isOneOfMany =
      region.name.ends_with(']') || !memory.isArray ||
      std::ranges::any_of(region.allocations, [](const Node* made) { return made->block->loop != nullptr; });
  memory.objects += isKnown       ? region.objects
                    : isOneOfMany ? kUsualObjects
                                  : std::max<size_t>(region.allocations.size(), 1);
  if (memory.isArray)
    memory.cellsPerObject = std::max(memory.cellsPerObject, isKnown ? region.longestArray : kUsualLength);
}

Memory& Memories::ofAccess(const Node& access) {
  AliasClass cells = access.access.alias;
  const Region& region = regions_.of(access.object());
  bool isOfAll =
      isFieldAlias(cells) || (writesAliases_ && !region.isFresh &&
                              std::ranges::any_of(stores_, [&](Node* store) { return store->access.alias == cells; }));
  Memory*& memory = cells_[{isOfAll ? nullptr : &region, cells}];
  if (memory == nullptr) {
    bool isArray = isElementAlias(cells);
    BasicType type = isArray ? elementTypeOf(cells) : fieldOf(cells).type;
    memory = &add({.name = isArray ? region.name + "[]"
                                   : fmt::format("{}.{}", simpleNameOf(*fieldOf(cells).holder), fieldOf(cells).name()),
                   .cellBits = cellBitsOf(type),
                   .isArray = isArray,
                   .offset = isArray ? 0 : fieldOf(cells).offset,
                   .holdsReferences = type == BasicType::Reference,
                   .holdsDistinctObjects = type == BasicType::Reference,
                   .isFresh = region.isFresh && !isOfAll});
  }
  addSizes(*memory, region);
  return *memory;
}

Memory& Memories::ofHeader(Node* object, uint64_t offset, std::string_view name) {
  const Region& region = regions_.of(object);
  Memory*& memory = headers_[{&region, offset}];
  if (memory == nullptr)
    memory = &add({.name = fmt::format("{}.{}", region.name, name), .cellBits = 32, .offset = offset});
  addSizes(*memory, region);
  return *memory;
}

bool Memories::isWrittenIn(const Memory& memory, const jit::Loop* loop) const {
  auto [first, end] = writers_.equal_range(&memory);
  return std::any_of(first, end, [&](const auto& writer) { return loop == nullptr || loop->contains(writer.second); });
}

bool Memories::isReturned(Node* allocation) {
  return std::ranges::any_of(results_,
                             [&](Node* result) { return regions_.of(result).reaches(regions_.of(allocation)); });
}

void Memories::noteAllocation(const Node* allocation, Value* value) {
  for (auto [memory, region] : members_) {
    if (std::ranges::count(region->allocations, allocation) != 0) memory->allocations.push_back(value);
  }
}

}  // namespace ferry::jit::rtl
