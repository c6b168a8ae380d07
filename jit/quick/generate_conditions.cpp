// Comparisons, subtype tests and dispatch. A condition that is a value lies in the lowest byte of its register.
#include "jit/quick/generator.h"
#include "jit/runtime/runtime_calls.h"

namespace ferry::jit::quick {

using vm::Hub;

void Generator::jumpIf(Node* condition, bool truth, Label& target) {
  condition = withoutPi(condition);
  switch (condition->op) {
    case Op::Constant: return (condition->immediate != 0) == truth ? jmp(target) : void();
    case Op::Not: return jumpIf(condition->inputs[0], !truth, target);
    case Op::InstanceOf: return jumpIfInstance(condition, truth, target);
    case Op::CanStore: return jumpIfCanStore(condition, truth, target);
    default: break;
  }
  if (isTestedInPlace(condition)) return jumpIfComparison(condition, truth, target);
  test(places_.use(condition).cvt8(), 1);
  if (truth) {
    jnz(target);
  } else {
    jz(target);
  }
}

void Generator::jumpIfComparison(Node* comparison, bool truth, Label& target) {
  Node* left = comparison->inputs[0];
  Node* right = comparison->inputs[1];
  if (left->type != Type::Float && left->type != Type::Double) {
    compare(left, right);
    switch (comparison->op) {
      case Op::Equal: return truth ? je(target) : jne(target);
      case Op::Less: return truth ? jl(target) : jge(target);
      case Op::Below: return truth ? jb(target) : jae(target);
      default: fatal("quick code has no pattern for a condition");
    }
  }
  // Turned round, since NaN sets the flags of "below" and of "equal".
  compare(/*left=*/comparison->inputs[1], /*right=*/comparison->inputs[0]);
  if (comparison->op == Op::Less) return truth ? ja(target) : jbe(target);
  if (comparison->op == Op::LessOrEqual) return truth ? jae(target) : jb(target);
  Label unordered;
  jp(truth ? unordered : target);
  if (truth) {
    je(target);
  } else {
    jne(target);
  }
  L(unordered);
}

void Generator::findSecondary(const Hub& super) {
  mov(ecx, dword[rax + offsetof(Hub, secondaryMask)]);
  and_(ecx, super.secondaryKey);
  shl(ecx, std::countr_zero(sizeof(vm::SecondaryEntry)));
  add(rcx, qword[rax + offsetof(Hub, secondaries)]);
}

void Generator::jumpIfInstance(Node* test, bool truth, Label& target) {
  const Class& type = *test->subject;
  const Hub& super = *type.hub;
  Reg64 object = places_.use(test->object());
  Label passed;
  Label& yes = truth ? target : passed;
  Label& no = truth ? passed : target;
  Detour* slow = nullptr;
  if (type.isArray() && !hasNoSubtypes(type)) {
    slow = &leafDetour(functionAddress(runtime::isInstance),
                       {graph_.intConstant(static_cast<int32_t>(type.id)), test->object()});
  }
  if (!test->object()->facts.isNonNull) {
    CodeGenerator::test(object, object);
    jz(test->immediate != 0 ? yes : no);
  }
  mov(eax, dword[object]);
  if (hasNoSubtypes(type)) {
    cmp(eax, super.classWord());
  } else if (slow != nullptr) {
    cmp(eax, super.classWord());
    je(yes);
    jmp(slow->start);
    L(slow->resume);
    cmp(eax, 1);
  } else if (super.depth < vm::kDisplaySize) {
    cmp(dword[rax + offsetof(Hub, display) + super.depth * sizeof(uint32_t)], super.classWord());
  } else {
    if (!type.is(vm::kInterface)) {
      cmp(eax, super.classWord());
      je(yes);
    }
    findSecondary(super);
    cmp(dword[rcx], super.classWord());
  }
  if (truth) {
    je(target);
  } else {
    jne(target);
  }
  L(passed);
}

void Generator::jumpIfCanStore(Node* test, bool truth, Label& target) {
  Reg64 array = places_.use(test->inputs[0]);
  Reg64 value = places_.use(test->inputs[1]);
  Detour& slow = leafDetour(functionAddress(runtime::isSubtype), {});
  slow.arguments = {{Place::of(rdi), Place::of(rax)}, {Place::of(rsi), Place::of(rcx)}};
  Label passed;
  Label& yes = truth ? target : passed;
  CodeGenerator::test(value, value);
  jz(yes);
  mov(ecx, dword[array]);
  mov(ecx, dword[rcx + offsetof(Hub, elementClassWord)]);
  mov(eax, dword[value]);
  mov(edx, dword[rcx + offsetof(Hub, depth)]);
  cmp(ecx, dword[rax + rdx * sizeof(uint32_t) + offsetof(Hub, display)]);
  jne(slow.start);
  jmp(yes);
  L(slow.resume);
  CodeGenerator::test(eax, eax);
  if (truth) {
    jnz(target);
  } else {
    jz(target);
  }
  L(passed);
}

void Generator::generateChoice(Node* node, Node* condition, Node* ifTrue, Node* ifFalse) {
  Label holds;
  Label done;
  jumpIf(condition, true, holds);
  places_.move({{Place::of(rax), places_.placeOf(ifFalse)}});
  jmp(done, T_SHORT);
  L(holds);
  places_.move({{Place::of(rax), places_.placeOf(ifTrue)}});
  L(done);
  give(node);
}

void Generator::generateSelectMethod(Node* node) {
  const Method& resolved = node->method();
  mov(eax, places_.use(node->inputs[0]).cvt32());
  Xbyak::RegExp slot = rax + sizeof(Hub) + resolved.dispatchIndex * sizeof(Method*);
  if (resolved.holder->is(vm::kInterface)) {
    findSecondary(*resolved.holder->hub);
    mov(ecx, dword[rcx + offsetof(vm::SecondaryEntry, vtableStart)]);
    slot = slot + rcx * sizeof(Method*);
  }
  generateLoad(node, slot, BasicType::Long);
}

}  // namespace ferry::jit::quick
