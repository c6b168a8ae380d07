#include "jit/rtl/lowering/early_initialization.h"

#include <algorithm>
#include <set>

#include "vm/bytecode/bytecode.h"
#include "vm/loading/class_loading.h"

namespace ferry::jit::rtl {
namespace {

using vm::Opcode;

bool onlyComputes(std::string_view owner, std::string_view member) {
  constexpr std::string_view kClasses[] = {
      "java/lang/Object", "java/lang/Enum",    "java/lang/Record", "java/lang/Math",       "java/lang/String",
      "java/lang/Long",   "java/lang/Integer", "java/lang/Double", "java/lang/StrictMath", "java/util/Arrays"};
  bool readsState = member == "random" || member == "getInteger" || member == "getLong";
  return owner.starts_with('[') || (std::ranges::count(kClasses, owner) != 0 && !readsState);
}

class Scan {
 public:
  explicit Scan(vm::Thread& thread) : thread_(thread) {}

  bool visit(vm::Class& type) {
    if (type.isInitialized() || type.isPartOfJdk() || !classes_.insert(&type).second) return true;
    vm::Method* initializer = type.findDeclaredMethod("<clinit>", "()V");
    return visit(*type.super) && (initializer == nullptr || visit(*initializer));
  }

 private:
  bool visit(vm::Method& method) {
    if (!methods_.insert(&method).second) return true;
    vm::Bytes code = method.code().bytecode;
    for (uint32_t bci = 0; bci < code.size(); bci = vm::decodeBytecode(code, bci).nextBci) {
      if (!visit(*method.holder, vm::decodeBytecode(code, bci))) return false;
    }
    return !code.empty();
  }

  bool visit(vm::Class& holder, const vm::Bytecode& bytecode) {
    if (bytecode.opcode == Opcode::invokedynamic || bytecode.opcode == Opcode::invokeinterface) return false;
    if (bytecode.opcode < Opcode::getstatic || bytecode.opcode > Opcode::invokestatic) return true;
    vm::MemberReference member = holder.pool().member(bytecode.operand);
    std::string_view ownerName = holder.pool().text(member.classIndex);
    if (onlyComputes(ownerName, member.name) || (member.name == "ordinal" && member.descriptor == "()I")) return true;
    vm::Result<vm::Class*> found = vm::loadClass(thread_, *holder.loader, ownerName);
    thread_.pendingException = nullptr;
    if (!found.ok() || found.value()->isPartOfJdk() || !visit(*found.value())) return false;
    vm::Class& owner = *found.value();
    if (bytecode.opcode >= Opcode::invokevirtual) {
      vm::Method* callee = owner.findMethod(member.name, member.descriptor);
      return callee != nullptr && visit(*callee);
    }
    // Of a class that the program has used, only what cannot have changed. `$VALUES` and the constants of an enum.
    return classes_.contains(&owner) ||
           (bytecode.opcode == Opcode::getstatic && owner.super->name == "java/lang/Enum" &&
            member.descriptor.ends_with(owner.descriptor()));
  }

  vm::Thread& thread_;
  std::set<const vm::Class*> classes_;
  std::set<const vm::Method*> methods_;
};

}  // namespace

bool isInitializedUnseen(vm::Thread& thread, vm::Class& type) { return Scan(thread).visit(type); }

}  // namespace ferry::jit::rtl
