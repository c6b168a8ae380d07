// Fields, arrays and classes. What cannot change during a call and has a name is left to the host, as a port.
#include <fmt/format.h>

#include "jit/rtl/lowering/lowering.h"
#include "jit/rtl/lowering/obstacles.h"
#include "jit/rtl/lowering/refusal.h"
#include "vm/heap/heap_access.h"

namespace ferry::jit::rtl {
namespace {

constexpr int32_t kLongestTable = 1024;
constexpr unsigned kIndexBits = 32;

std::optional<std::string> pathOfStatic(const vm::Field& field) {
  std::string holder = field.holder->javaName();
  std::string simple = holder.substr(holder.rfind('.') + 1);
  if (!isPlainName(simple) || !isPlainName(field.name()) || std::isupper(simple.front()) == 0) return std::nullopt;
  return fmt::format("{}.{}", holder, field.name());
}

// Then its type is known only where a test has passed.
bool isCastByBranch(Node* object) {
  for (; object->op == Op::Pi; object = object->inputs[0]) {
    bool isChecked = object->inputs.size() > 1 && object->inputs[1]->op == Op::Check;
    if (!isChecked && object->facts.type != object->inputs[0]->facts.type) return true;
  }
  return false;
}

}  // namespace

bool Lowering::isThereInTypicalCall(Node* object) {
  vm::HandleScope scope(whole_.thread);
  return !whole_.samples.hasCall() || !whole_.samples.of(object).empty();
}

std::optional<std::string> Lowering::hostPathOf(Node* node) {
  node = withoutPi(node);
  if (node->op == Op::Parameter) return whole_.source.parameterNames()[node->immediate];
  std::optional<std::pair<Node*, const vm::Field*>> origin = whole_.source.originOf(*node);
  if (node->op == Op::Load && isFieldAlias(node->access.alias) && !memories_.ofAccess(*node).isWritten) {
    origin = {node->object(), &fieldOf(node->access.alias)};
  }
  if (!origin) return std::nullopt;
  auto [object, field] = *origin;
  if (field->is(vm::kStatic)) return pathOfStatic(*field);
  // A manifest knows only the declared types, and faults on a null whether or not the code would have come to it.
  Node* bare = withoutPi(object);
  bool isCast = bare->op == Op::ObjectConstant && whole_.source.originOf(*bare) &&
                whole_.source.originOf(*bare)->second->descriptor() != bare->facts.type->descriptor();
  bool isDeclared = bare->facts.type != nullptr && bare->facts.type->findField(field->name(), {}) == field;
  if (isCast || !isDeclared || !isPlainName(field->name()) || !isThereInTypicalCall(object)) return std::nullopt;
  std::optional<std::string> start = hostPathOf(object);
  return start ? std::optional(fmt::format("{}.{}", *start, field->name())) : std::nullopt;
}

Value* Lowering::hostInput(const std::string& path, unsigned bits) {
  std::vector<HostInput>& inputs = out_.dataflow.inputs;
  if (auto known = std::ranges::find(inputs, path, &HostInput::path); known != inputs.end()) return known->value;
  Value* value = out_.pure(Kind::Input, bits, {}, inputs.size());
  value->name = path;
  inputs.push_back({path, value});
  return value;
}

Value* Lowering::lowerObjectConstant(Node* node) {
  if (std::optional<std::string> path = hostPathOf(node)) return hostInput(*path, kHandleBits);
  throw Refusal{out_.line, fmt::format("it uses a constant `{}` that has no name", simpleNameOf(*node->facts.type)),
                "keep it in a static field of a class whose name starts with a capital, or pass it as an argument"};
}

Value* Lowering::loadHeader(Memory& memory, Value* object) {
  Value* zero = out_.constant(kIndexBits, 0);
  return out_.pure(Kind::Load, memory.cellBits, {out_.isAccessible(memory, object, zero, zero), object, zero, zero}, 0,
                   &memory);
}

Value* Lowering::lengthOf(Node* array) {
  Node* bare = withoutPi(array);
  if (bare->op == Op::NewArray || makesRows(*bare)) return valueOf(bare->inputs[0]);
  if (bare->op == Op::Load && makesRows(*withoutPi(bare->object())) && !memories_.ofAccess(*bare).isWritten) {
    return valueOf(withoutPi(bare->object())->inputs[1]);
  }
  if (bare->op == Op::ObjectConstant) return out_.constant(kIndexBits, vm::heap::length(bare->constantObject()));
  bool isDeclared = bare->facts.type != nullptr && bare->facts.type->isArray();
  if (std::optional<std::string> path = isDeclared && isThereInTypicalCall(bare) ? hostPathOf(bare) : std::nullopt) {
    return hostInput(*path + ".length", kIndexBits);
  }
  return loadHeader(memories_.ofLengths(array), valueOf(array));
}

Value* Lowering::lowerLoad(Node* node) {
  if (std::optional<std::string> path = hostPathOf(node)) return hostInput(*path, bitsOf(node->type));
  Value* index = out_.slice(valueOf(node->index()), kIndexBits);
  BasicType type = node->access.type;
  unsigned bits = bitsOf(node->type);
  if (type == BasicType::Char && node->access.alias == aliasOfElements(BasicType::Byte)) {
    // A string's two bytes of one char.
    Value* first = out_.binary(Kind::ShiftLeft, index, 1);
    Value* low = out_.slice(loadCell(node, first), bits);
    Value* high = out_.slice(loadCell(node, out_.binary(Kind::Add, first, 1)), bits);
    return out_.either(low, out_.binary(Kind::ShiftLeft, high, 8));
  }
  Value* cell = loadCell(node, index);
  return type == BasicType::Byte || type == BasicType::Short ? out_.resize(cell, bits) : out_.slice(cell, bits);
}

// A load goes before each loop that neither changes its address nor writes to its memory.
Value* Lowering::loadCell(Node* node, Value* index) {
  Node* bare = withoutPi(node->object());
  Memory& memory = memories_.ofAccess(*node);
  if (bare->op == Op::ObjectConstant && bare->facts.stableDimensions > 0 && memory.isArray && !memory.holdsReferences &&
      vm::heap::length(bare->constantObject()) <= kLongestTable) {
    return lookUp(bare, elementTypeOf(node->access.alias), index);
  }
  Value* object = valueOf(bare);
  Value* length = memory.isArray ? lengthOf(bare) : index;
  size_t level = levels_.size() - 1;
  Value* enable = isHere();
  for (; level > 0 && !isCastByBranch(node->object()); level--) {
    auto [source, left] = levels_[level];
    if (left->contains(object) || left->contains(index) || left->contains(length)) break;
    if (memories_.isWrittenIn(memory, source)) break;
    enable = left->enters;
  }
  std::vector inputs = {out_.both(enable, out_.isAccessible(memory, object, index, length)), object, index, length};
  if (!memory.isWritten) return out_.pure(Kind::Load, memory.cellBits, inputs, 0, &memory);
  Value* load = addEffect(Kind::Load, memory.cellBits, inputs, *levels_[level].loop);
  load->memory = &memory;
  return load;
}

// Of an array that never changes, such as the text of a string constant.
Value* Lowering::lookUp(Node* array, BasicType type, Value* index) {
  std::vector<uint64_t> table(std::max(vm::heap::length(array->constantObject()), 2));
  size_t bytes = size_t{1} << vm::sizeShift(type);
  for (int32_t element = 0; element < vm::heap::length(array->constantObject()); element++) {
    vm::heap::uncounted::readBytes(whole_.thread, array->constantObject(), gc::kElementsOffset + element * bytes,
                                   &table[element], bytes);
  }
  table.resize(std::bit_ceil(table.size()));
  Value* narrowIndex = out_.slice(index, std::countr_zero(table.size()));
  out_.dataflow.tables.push_back(std::move(table));
  return out_.pure(Kind::Lookup, 8 * bytes, {narrowIndex}, out_.dataflow.tables.size() - 1);
}

void Lowering::lowerStore(Node* node) {
  Memory& memory = memories_.ofAccess(*node);
  Value* object = valueOf(node->object());
  Value* index = out_.slice(valueOf(node->index()), kIndexBits);
  Value* length = memory.isArray ? lengthOf(node->object()) : index;
  Value* here = isHere();
  Value* enable = out_.both(here, out_.isAccessible(memory, object, index, length));
  Value* data = out_.slice(valueOf(node->inputs[2]), memory.cellBits);
  addEffect(Kind::Store, 0, {enable, object, index, length, data}, loop())->memory = &memory;
}

Value* Lowering::lowerAllocation(Node* node) {
  using Address = vm::KernelAllocation;
  auto isBelow = [&](Value* size, uint64_t limit) {
    return out_.compare(Kind::Below, size, out_.constant(kIndexBits, limit));
  };
  Value* length = valueOf(node->inputs.back());
  Value* rows = out_.constant(kIndexBits, 0);
  Value* fits = isBelow(length, uint64_t{1} << Address::kLengthBits);
  const Class* element = node->subject->component;
  if (makesRows(*node)) {
    fits = out_.both(fits, isBelow(valueOf(node->inputs[0]), maskOf(Address::kRowsBits)));
    rows = out_.binary(Kind::Add, valueOf(node->inputs[0]), 1);
    element = element->component;
  }
  faultHereIf(out_.negation(fits), "a new array's size is negative, or too large");
  Value* array = addEffect(Kind::Allocate, kHandleBits, {out_.both(isHere(), fits), length, rows}, loop());
  array->immediate = Address::addressFor(element->basicType, !memories_.isReturned(node));
  memories_.noteAllocation(node, array);
  return array;
}

// Hardware knows only the classes that the typical call has shown, and faults on any other.
Value* Lowering::lowerInstanceOf(Node* node) {
  Value* object = valueOf(node->object());
  std::vector<Class*> classes = memories_.classesOf(node->object());
  bool isLeaf = hasNoSubtypes(*node->subject);
  if (isLeaf) classes.clear();
  if (isLeaf || !node->subject->is(vm::kAbstract)) classes.push_back(node->subject);
  Value* tag = loadHeader(memories_.ofClasses(node->object()), object);
  Value* isKnown = out_.isZero(object);
  Value* isInstance = out_.truth(false);
  for (const Class* type : classes) {
    Value* matches = out_.compare(Kind::Equal, tag, out_.constant(tag->bits, vm::kernelTagOf(*type)));
    isKnown = out_.either(isKnown, matches);
    if (type->isSubtypeOf(*node->subject)) isInstance = out_.either(isInstance, matches);
  }
  if (!isLeaf) faultHereIf(out_.negation(isKnown), "an object is not of a class that the kernel was generated for");
  return out_.select(out_.isZero(object), out_.truth(node->immediate != 0), isInstance);
}

}  // namespace ferry::jit::rtl
