#include "hwbridge/mapping/static_uses.h"

#include <fmt/format.h>

#include <algorithm>

#include "vm/bytecode/bytecode.h"
#include "vm/heap/heap_access.h"
#include "vm/loading/class_linking.h"
#include "vm/loading/resolution.h"

namespace ferry::hwbridge {
namespace {

using vm::Opcode;

// Far more than hardware could stand in for.
constexpr size_t kMostMethods = 200;

// Null in place of an exception, which is for the code to meet if it ever runs.
template <typename Member>
Member* ifResolved(vm::Thread& thread, vm::Result<Member*> member) {
  if (member.ok()) return member.value();
  thread.pendingException = nullptr;
  return nullptr;
}

vm::Value valueOf(vm::Thread& thread, const vm::Field& field) {
  vm::Handle statics = field.holder->statics();
  if (field.type == vm::BasicType::Reference) return vm::heap::uncounted::loadReference(thread, statics, field.offset);
  vm::Slot value{.bits = 0};
  vm::heap::uncounted::readBytes(thread, statics, field.offset, &value.bits, size_t{1} << vm::sizeShift(field.type));
  return value;
}

}  // namespace

StaticUses::StaticUses(vm::Thread& thread, vm::Method& method) {
  std::vector<vm::Method*> methods{&method};
  for (size_t next = 0; next < std::min(methods.size(), kMostMethods); next++) {
    for (vm::Method* callee : scan(thread, *methods[next])) {
      if (std::ranges::count(methods, callee) == 0) methods.push_back(callee);
    }
  }
}

std::vector<vm::Method*> StaticUses::scan(vm::Thread& thread, vm::Method& method) {
  vm::HandleScope scope(thread);
  // Only then has its code been checked.
  if (!vm::linkClass(thread, *method.holder).ok()) {
    thread.pendingException = nullptr;
    return {};
  }
  std::vector<vm::Method*> callees;
  vm::Bytes code = method.code().bytecode;
  for (uint32_t bci = 0; bci < code.size();) {
    vm::Bytecode instruction = vm::decodeBytecode(code, bci);
    bci = instruction.nextBci;
    auto index = static_cast<uint16_t>(instruction.operand);
    switch (instruction.opcode) {
      case Opcode::getstatic:
      case Opcode::putstatic:
        if (const vm::Field* field = ifResolved(thread, vm::resolveField(thread, *method.holder, index))) {
          note(*field, instruction.opcode == Opcode::putstatic);
        }
        break;
      case Opcode::invokestatic:
      case Opcode::invokespecial:
      case Opcode::invokevirtual:
      case Opcode::invokeinterface: {
        vm::Method* callee = ifResolved(thread, vm::resolveMethod(thread, *method.holder, index));
        if (callee != nullptr && !callee->holder->isPartOfJdk()) callees.push_back(callee);
        break;
      }
      default: break;
    }
  }
  return callees;
}

void StaticUses::note(const vm::Field& field, bool isWrite) {
  if (!field.is(vm::kStatic) || field.holder->isPartOfJdk()) return;
  auto known = std::ranges::find(uses_, &field, &Use::field);
  if (known == uses_.end()) {
    uses_.push_back({&field, fmt::format("{}.{}", field.holder->javaName(), field.name()), isWrite});
  } else if (isWrite) {
    known->isWritten = true;
  }
}

std::optional<std::string> StaticUses::describeAnyWrite() const {
  auto written = std::ranges::find_if(uses_, &Use::isWritten);
  if (written == uses_.end()) return std::nullopt;
  return fmt::format("the method may write the static `{}`, which no kernel can", written->name);
}

StaticValues::StaticValues(vm::Thread& thread, const StaticUses& uses) {
  for (const StaticUses::Use& use : uses.all()) {
    const vm::Class& holder = *use.field->holder;
    bool isOfInterest = use.isWritten || use.field->type == vm::BasicType::Reference;
    if (isOfInterest && holder.isInitialized()) entries_.push_back({&use, valueOf(thread, *use.field)});
  }
}

std::optional<std::string> StaticValues::describeChange(vm::Thread& thread) const {
  for (const auto& [use, before] : entries_) {
    if (!use->isWritten) continue;
    vm::Value now = valueOf(thread, *use->field);
    bool isSame = use->field->type == vm::BasicType::Reference ? now.reference.get() == before.reference.get()
                                                               : now.primitive.bits == before.primitive.bits;
    if (!isSame) return fmt::format("the method writes the static `{}`, which no kernel can", use->name);
  }
  return std::nullopt;
}

}  // namespace ferry::hwbridge
