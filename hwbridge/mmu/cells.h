// How a kernel sees an object: as bytes from offset 0, made of cells, each of which is a field or an element.
//
// An array starts at its first element. An instance starts at its header, so that a field has the offset it has in the
// VM; the header and any padding belong to no cell.
#pragma once

#include <algorithm>

#include "vm/objects/class.h"

namespace ferry::hwbridge {

struct Cell {
  uint64_t offset;
  vm::BasicType type;
  const vm::Field* field;  // Null for an element.

  size_t bytes() const { return size_t{1} << vm::sizeShift(type); }
};

// Classes, loaders, modules, threads and references lead to the whole heap, and to the VM's own state. They have no
// cells.
bool isOpaque(const vm::Class& type);

class Cells {
 public:
  explicit Cells(const vm::Object* object);

  const vm::Class& type() const { return *type_; }
  uint64_t bytes() const { return bytes_; }
  // Where offset 0 lies in the object.
  size_t base() const { return type_->isArray() ? gc::kElementsOffset : 0; }
  bool arePrimitiveElements() const { return type_->isArray() && type_->component->isPrimitive(); }
  // "int[25]", "Node".
  std::string describe() const;

  // Those that overlap the range.
  template <typename Visit>
  void forEach(uint64_t begin, uint64_t end, Visit visit) const {
    end = std::min(end, bytes_);
    if (type_->isArray()) {
      Cell cell{0, type_->component->basicType, nullptr};
      for (cell.offset = alignDown(begin, cell.bytes()); cell.offset < end; cell.offset += cell.bytes()) visit(cell);
    } else if (begin < end) {
      forEachField(*type_, begin, end, visit);
    }
  }

 private:
  template <typename Visit>
  static void forEachField(const vm::Class& holder, uint64_t begin, uint64_t end, Visit& visit) {
    if (holder.super != nullptr) forEachField(*holder.super, begin, end, visit);
    for (const vm::Field& field : holder.fields) {
      Cell cell{field.offset, field.type, &field};
      if (!field.is(vm::kStatic) && cell.offset < end && cell.offset + cell.bytes() > begin) visit(cell);
    }
  }

  const vm::Class* type_;
  uint64_t bytes_;
};

}  // namespace ferry::hwbridge
