// The objects that one call of a kernel has references to. The kernel knows each by its handle, a small number, and the
// collector knows it as a root of the calling thread. So objects may move at any time, and the kernel never notices.
//
// Invariant: an object gets a handle only by being an argument, or by being read from an object that has one. A made-up
// address therefore names nothing, or something that the kernel could reach anyway.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "hwbridge/mmu/cells.h"
#include "hwbridge/mmu/placement_policy.h"
#include "hwbridge/mmu/write_buffer.h"
#include "hwbridge/plugin/device.h"

namespace ferry::hwbridge {

struct HeldObject {
  vm::Handle object;
  Cells cells;
  FerryAddress address;
  // How the kernel came by it: under a name, or in a cell of another.
  std::string_view name;
  const HeldObject* parent;
  Cell cellInParent;
  WriteBuffer writes;
  std::string alias;         // The path of a second way to it, if the kernel has found one.
  uint64_t paddedBytes = 0;  // How far a read has gone, if that was past the end, where it gave zeros.
  bool isCopy = false;       // Of a List's elements. The program would never see a write to it.
  bool isNew = false;        // The kernel has made it, so the Java body has another in its place.
  bool isScratch = false;    // It is new, and will not outlive the call. It counts as lying in FPGA memory.

  // "matrix[3]", "this.head.next".
  std::string path() const { return parent != nullptr ? parent->pathOf(cellInParent) : std::string(name); }
  std::string pathOf(const Cell& cell) const;
};

// The thread is running for all of this. Its roots belong to the HandleScope that was innermost at the construction.
class HeldObjects {
 public:
  HeldObjects(vm::Thread& thread, PlacementPolicy& policy) : thread_(thread), policy_(policy) {}
  ~HeldObjects();
  HeldObjects(const HeldObjects&) = delete;
  HeldObjects& operator=(const HeldObjects&) = delete;

  // Null has the address 0. `name` must outlive the call.
  FerryAddress hold(vm::Object* object, std::string_view name) { return hold(object, name, nullptr, {}); }
  // Objects that are held from now on are not the kernel's, but only for checking it.
  void stopTellingPolicy() { mostTold_ = std::min(mostTold_, held_.size()); }
  // How many objects one call may hold.
  static constexpr size_t kCapacity = 4'000'000;
  size_t size() const { return held_.size(); }
  HeldObject& operator[](size_t index) { return held_[index]; }
  const std::deque<HeldObject>& all() const { return held_; }
  // The object that the address lies in; null if there is none.
  HeldObject* find(FerryAddress address);

  // Copies bytes that are in bounds, as the heap has them. References become addresses.
  void read(const HeldObject& from, uint64_t offset, uint8_t* data, size_t bytes);

  // The object that a kernel's result or write stands for. Throws a KernelFault unless it is null or a `wanted`.
  vm::Handle resolve(FerryAddress address, const vm::Class& wanted, const std::function<std::string()>& nameOfPlace);
  // Throws a KernelFault if committing would store a reference that Java could not.
  void checkWrites();
  void commitWrites();
  // Stores one primitive at once.
  void store(const HeldObject& target, const Cell& cell, uint64_t bits);

 private:
  FerryAddress hold(vm::Object* object, std::string_view name, const HeldObject* parent, Cell cell);
  HeldObject* findByIdentity(vm::Object* object);
  // Calls `visit(cell, bits)` for each written cell of an instance, or of an array of references or booleans.
  template <typename Visit>
  void forEachWrittenCell(const HeldObject& target, Visit visit);

  vm::Thread& thread_;
  PlacementPolicy& policy_;
  std::deque<HeldObject> held_;
  size_t mostTold_ = SIZE_MAX;
  // Only for many objects. Addresses are good until the next collection, and then it is built anew.
  std::unordered_map<vm::Object*, HeldObject*> byAddress_;
  uint64_t indexedAtCollection_ = 0;
};

}  // namespace ferry::hwbridge
