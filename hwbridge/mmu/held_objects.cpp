#include "hwbridge/mmu/held_objects.h"

#include <fmt/format.h>

#include "hwbridge/device/host.h"
#include "vm/heap/collection.h"
#include "vm/heap/heap_access.h"
#include "vm/loading/class_loading.h"

namespace ferry::hwbridge {
namespace {

namespace heap = vm::heap::uncounted;
using vm::BasicType;

constexpr size_t kMostSearchedInOrder = 32;
constexpr int kMostStepsShown = 12;

bool takesAnyBytes(const Cells& cells) {
  return cells.arePrimitiveElements() && cells.type().component->basicType != BasicType::Boolean;
}

const vm::Class& declaredType(vm::Thread& thread, const HeldObject& target, const Cell& cell) {
  if (cell.field == nullptr) return *target.cells.type().component;
  vm::HandleScope scope(thread);
  vm::Result<vm::Class*> type = vm::loadType(thread, *cell.field->holder->loader, cell.field->descriptor());
  if (type.ok()) return *type.value();
  thread.pendingException = nullptr;
  throw KernelFault(fmt::format("the type of `{}` cannot be loaded", target.pathOf(cell)));
}

}  // namespace

std::string HeldObject::pathOf(const Cell& cell) const {
  std::string steps;
  const HeldObject* holder = this;
  for (const Cell* step = &cell;; step = &holder->cellInParent, holder = holder->parent) {
    if (std::ranges::count_if(steps, [](char letter) { return letter == '.' || letter == '['; }) < kMostStepsShown) {
      steps.insert(0, step->field != nullptr ? fmt::format(".{}", step->field->name())
                                             : fmt::format("[{}]", step->offset / step->bytes()));
    } else if (!steps.starts_with("..")) {
      steps.insert(0, "..");
    }
    if (holder->parent == nullptr) return std::string(holder->name) + steps;
  }
}

HeldObjects::~HeldObjects() {
  for (size_t index = 0; index < std::min(held_.size(), mostTold_); index++)
    policy_.kernelLetsGo(held_[index].object.get());
}

HeldObject* HeldObjects::findByIdentity(vm::Object* object) {
  if (held_.size() <= kMostSearchedInOrder) {
    auto found = std::ranges::find(held_, object, [](const HeldObject& held) { return held.object.get(); });
    return found != held_.end() ? &*found : nullptr;
  }
  uint64_t collections = vm::collectionTotals().count;
  if (std::exchange(indexedAtCollection_, collections) != collections) byAddress_.clear();
  for (size_t index = byAddress_.size(); index < held_.size(); index++) {
    byAddress_.emplace(held_[index].object.get(), &held_[index]);
  }
  auto found = byAddress_.find(object);
  return found != byAddress_.end() ? found->second : nullptr;
}

FerryAddress HeldObjects::hold(vm::Object* object, std::string_view name, const HeldObject* parent, Cell cell) {
  if (object == nullptr) return 0;
  if (HeldObject* known = findByIdentity(object)) {
    bool isSameWay = known->name == name && known->parent == parent && known->cellInParent.offset == cell.offset;
    if (!isSameWay && known->alias.empty() && mostTold_ == SIZE_MAX) {
      known->alias = parent != nullptr ? parent->pathOf(cell) : std::string(name);
    }
    return known->address;
  }
  if (held_.size() == kCapacity) throw KernelFault(fmt::format("a call can reach at most {} objects", kCapacity));
  FerryAddress address = (held_.size() + 1) << FERRY_OFFSET_BITS;
  held_.push_back({thread_.root(object), Cells(object), address, name, parent, cell, {}, {}});
  held_.back().isNew = parent != nullptr && parent->isNew;
  held_.back().isScratch = parent != nullptr && parent->isScratch;
  if (held_.size() <= mostTold_) policy_.kernelHolds(object);
  return address;
}

HeldObject* HeldObjects::find(FerryAddress address) {
  uint64_t index = (address >> FERRY_OFFSET_BITS) - 1;
  return index < held_.size() ? &held_[index] : nullptr;
}

void HeldObjects::read(const HeldObject& from, uint64_t offset, uint8_t* data, size_t bytes) {
  size_t base = from.cells.base();
  if (from.cells.arePrimitiveElements()) return heap::readBytes(thread_, from.object, base + offset, data, bytes);
  std::memset(data, 0, bytes);
  from.cells.forEach(offset, offset + bytes, [&](const Cell& cell) {
    uint64_t bits = 0;
    if (cell.type == BasicType::Reference) {
      vm::Object* target = [&] {
        vm::HandleScope scope(thread_);
        return heap::loadReference(thread_, from.object, base + cell.offset).get();
      }();
      bits = hold(target, {}, &from, cell);
    } else {
      heap::readBytes(thread_, from.object, base + cell.offset, &bits, cell.bytes());
    }
    for (uint64_t at = std::max(offset, cell.offset); at < std::min(offset + bytes, cell.offset + cell.bytes()); at++) {
      data[at - offset] = static_cast<uint8_t>(bits >> 8 * (at - cell.offset));
    }
  });
}

vm::Handle HeldObjects::resolve(FerryAddress address, const vm::Class& wanted,
                                const std::function<std::string()>& nameOfPlace) {
  if (address == 0) return {};
  HeldObject* held = find(address);
  if (held == nullptr || held->address != address) {
    throw KernelFault(fmt::format("{} would be {:#x}, which is the address of no object", nameOfPlace(), address));
  }
  if (!wanted.isInstance(held->object)) {
    throw KernelFault(fmt::format("{} would be `{}` ({}), which is no {}", nameOfPlace(), held->path(),
                                  held->cells.describe(), vm::sourceTypeName(wanted.descriptor())));
  }
  return held->object;
}

template <typename Visit>
void HeldObjects::forEachWrittenCell(const HeldObject& target, Visit visit) {
  target.writes.forEachRun(0, target.cells.bytes(), [&](uint64_t offset, const uint8_t* /*data*/, size_t bytes) {
    target.cells.forEach(offset, offset + bytes, [&](const Cell& cell) {
      uint64_t bits = 0;
      auto* data = reinterpret_cast<uint8_t*>(&bits);
      if (cell.offset < offset || cell.offset + cell.bytes() > offset + bytes) {
        if (cell.type == BasicType::Reference) {
          throw KernelFault(fmt::format("it wrote only a part of the reference `{}`", target.pathOf(cell)));
        }
        read(target, cell.offset, data, cell.bytes());
      }
      target.writes.overlay(cell.offset, data, cell.bytes());
      visit(cell, bits);
    });
  });
}

void HeldObjects::checkWrites() {
  for (const HeldObject& target : held_) {
    if (target.cells.arePrimitiveElements()) continue;
    forEachWrittenCell(target, [&](const Cell& cell, uint64_t bits) {
      if (cell.type != BasicType::Reference || bits == 0) return;
      resolve(bits, declaredType(thread_, target, cell), [&] { return "`" + target.pathOf(cell) + "`"; });
    });
  }
}

void HeldObjects::commitWrites() {
  for (const HeldObject& target : held_) {
    if (target.isScratch) continue;
    size_t base = target.cells.base();
    if (takesAnyBytes(target.cells)) {
      target.writes.forEachRun(0, target.cells.bytes(), [&](uint64_t offset, const uint8_t* data, size_t bytes) {
        heap::writeBytes(thread_, target.object, base + offset, data, bytes);
      });
      continue;
    }
    forEachWrittenCell(target, [&](const Cell& cell, uint64_t bits) {
      if (cell.type == BasicType::Reference) {
        heap::storeReference(thread_, target.object, base + cell.offset, bits != 0 ? find(bits)->object : vm::Handle());
      } else {
        store(target, cell, bits);
      }
    });
  }
}

void HeldObjects::store(const HeldObject& target, const Cell& cell, uint64_t bits) {
  if (cell.type == BasicType::Boolean) bits &= 1;
  heap::writeBytes(thread_, target.object, target.cells.base() + cell.offset, &bits, cell.bytes());
}

}  // namespace ferry::hwbridge
