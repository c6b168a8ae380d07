// Instructions on primitives take their effect from opcodes.def.
#include "vm/verifier/rules.h"

#include <algorithm>

namespace ferry::vm::verifier {
namespace {

// Takes a letter of a stack effect, or of a descriptor.
Kind primitiveKindOf(char letter) {
  switch (letter) {
    case 'J': return Kind::Long;
    case 'F': return Kind::Float;
    case 'D': return Kind::Double;
    default: return Kind::Int;
  }
}

bool declaresField(const ClassFile& file, const MemberReference& field) {
  return file.pool.text(field.classIndex) == file.name && std::ranges::any_of(file.fields, [&](const FieldInfo& own) {
           return own.name == field.name && own.descriptor == field.descriptor;
         });
}

}  // namespace

Rules::Rules(TypeSystem& types, const MethodInfo& method, Budget& budget)
    : types_(types),
      pool_(types.file().pool),
      method_(method),
      budget_(budget),
      signature_(types.signatureOf(method.descriptor)) {}

void Rules::enter() {
  frame.locals.reserve(method_.code.maxLocals);
  frame.stack.reserve(method_.code.maxStack);
  frame.thisIsUninitialized = method_.name == "<init>" && types_.thisClass() != types_.object();
  if ((method_.flags & kStatic) == 0) {
    frame.locals.push_back(frame.thisIsUninitialized ? Kind::UninitializedThis : types_.thisClass());
  }
  for (Type parameter : signature_.parameters) append(frame.locals, parameter);
}

bool Rules::apply(const Bytecode& instruction) {
  using enum Opcode;
  const OpcodeInfo& info = opcodeInfo(instruction.opcode);
  auto index = static_cast<uint16_t>(instruction.operand);
  switch (instruction.opcode) {
    case aconst_null: push(Kind::Null); break;
    case ldc: push(types_.ofDescriptor(pool_.valueDescriptor(index))); break;

    case iload:
    case lload:
    case fload:
    case dload: push(expectLocal(index, primitiveKindOf(info.pushes[0]))); break;
    case aload: push(referenceInLocal(index)); break;
    case iinc: expectLocal(index, Kind::Int); break;
    case istore:
    case lstore:
    case fstore:
    case dstore: store(index, Rules::pop(primitiveKindOf(info.pops[0]))); return true;
    case astore: {
      bool isAddress = !frame.stack.empty() && frame.stack.back().kind() == Kind::ReturnAddress;
      store(index, isAddress ? popAny() : popReference());
      return true;
    }

    case iaload:
    case iastore: accessArray(BasicType::Int, info.pushes.empty()); break;
    case laload:
    case lastore: accessArray(BasicType::Long, info.pushes.empty()); break;
    case faload:
    case fastore: accessArray(BasicType::Float, info.pushes.empty()); break;
    case daload:
    case dastore: accessArray(BasicType::Double, info.pushes.empty()); break;
    case baload:
    case bastore: accessArray(BasicType::Byte, info.pushes.empty()); break;
    case caload:
    case castore: accessArray(BasicType::Char, info.pushes.empty()); break;
    case saload:
    case sastore: accessArray(BasicType::Short, info.pushes.empty()); break;
    case aaload: push(popReferenceArray()); break;
    case aastore:
      Rules::pop(types_.object());
      popReferenceArray();
      break;
    case arraylength:
      if (Type array = popAny(); !TypeSystem::isArray(array)) rejectOperand("an array", array);
      push(Kind::Int);
      break;

    case Opcode::pop: discard(1); break;
    case pop2: discard(2); break;
    case dup: duplicate(1, 1); break;
    case dup_x1: duplicate(1, 2); break;
    case dup_x2: duplicate(1, 3); break;
    case dup2: duplicate(2, 2); break;
    case dup2_x1: duplicate(2, 3); break;
    case dup2_x2: duplicate(2, 4); break;
    case swap:
      expectWholeValues(1);
      expectWholeValues(2);
      std::swap(frame.stack.end()[-1], frame.stack.end()[-2]);
      break;

    case getstatic: push(types_.signatureOfConstant(index).result); break;
    case putstatic: Rules::pop(types_.signatureOfConstant(index).result); break;
    case getfield:
    case putfield: accessField(instruction); break;
    case invokevirtual:
    case invokestatic:
    case invokeinterface:
    case invokedynamic: call(instruction); break;
    case invokespecial: call(instruction); return true;

    case new_: allocate(instruction); return true;
    case newarray:
    case anewarray:
    case multianewarray: allocate(instruction); break;
    case checkcast:
    case instanceof:
      Rules::pop(types_.object());
      push(instruction.opcode == checkcast ? types_.ofClassConstant(index) : Kind::Int);
      break;
    case athrow: Rules::pop(types_.throwable()); break;

    case jsr: push({Kind::ReturnAddress, instruction.nextBci}); break;
    case ret:
      expectLocal(index, Kind::ReturnAddress);
      store(index, Kind::Top);  // JVMS 4.9.2: an address is returned to at most once.
      return true;
    default:
      if (info.flow == Flow::Return) {
        leave(info);
      } else {
        applyDeclaredEffect(info);
      }
  }
  return false;
}

Type Rules::caughtBy(const ExceptionHandler& handler) {
  if (method_.code.maxStack == 0) reject("overflows the operand stack");
  if (handler.catchType == 0) return types_.throwable();
  Type caught = types_.ofClassConstant(handler.catchType);
  if (!types_.isAssignable(caught, types_.throwable())) {
    reject("handles {}, which is not a Throwable", types_.describe(caught));
  }
  return caught;
}

void Rules::locate(Rejection& rejection, uint32_t bci) const {
  auto written = static_cast<Opcode>(method_.code.bytecode[bci]);
  rejection.message = fmt::format("{} at bci {} {}", opcodeInfo(written).name, bci, rejection.message);
}

void Rules::push(Type type) {
  append(frame.stack, type);
  if (frame.stack.size() > method_.code.maxStack) reject("overflows the operand stack");
}

Type Rules::popAny() {
  if (frame.stack.empty()) reject("underflows the operand stack");
  if (frame.stack.back() == Kind::SecondHalf) frame.stack.pop_back();
  Type found = frame.stack.back();
  frame.stack.pop_back();
  return found;
}

Type Rules::pop(Type wanted) {
  Type found = popAny();
  if (!types_.isAssignable(found, wanted)) rejectOperand(types_.describe(wanted), found);
  return found;
}

Type Rules::popReference() {
  Type found = popAny();
  if (!found.isReference()) rejectOperand("a reference", found);
  return found;
}

void Rules::popArguments(const Signature& signature) {
  for (size_t index = signature.parameters.size(); index > 0; index--) pop(signature.parameters[index - 1]);
}

void Rules::applyDeclaredEffect(const OpcodeInfo& info) {
  for (auto letter = info.pops.rbegin(); letter != info.pops.rend(); ++letter) {
    if (*letter == 'A') {
      popReference();
    } else {
      pop(primitiveKindOf(*letter));
    }
  }
  for (char letter : info.pushes) push(primitiveKindOf(letter));
}

void Rules::expectWholeValues(size_t slots) const {
  if (frame.stack.size() < slots) reject("underflows the operand stack");
  std::span<const Type> top = std::span(frame.stack).last(slots);
  if (top.front() == Kind::SecondHalf) reject("splits a long or a double");
  if (std::ranges::find(top, Type(Kind::Top)) != top.end()) rejectOperand("a value", Kind::Top);
}

void Rules::discard(size_t slots) {
  expectWholeValues(slots);
  frame.stack.resize(frame.stack.size() - slots);
}

// Inserts a copy of the top `slots` beneath the top `depth`.
void Rules::duplicate(size_t slots, size_t depth) {
  expectWholeValues(slots);
  expectWholeValues(depth);
  std::vector<Type>& stack = frame.stack;
  if (stack.size() + slots > method_.code.maxStack) reject("overflows the operand stack");
  for (size_t count = 0; count < slots; count++) stack.push_back(stack[stack.size() - slots]);
  if (depth > slots) std::rotate(stack.end() - slots - depth, stack.end() - slots, stack.end());
}

void Rules::rejectOperand(std::string_view wanted, Type found) const {
  reject("needs {} on the stack, but finds {}", wanted, types_.describe(found));
}

Type Rules::expectLocal(uint32_t index, Kind wanted) const {
  Type found = frame.local(index);
  if (found.kind() == wanted) return found;
  reject("needs {} in local {}, but finds {}", types_.describe(wanted), index, types_.describe(found));
}

Type Rules::referenceInLocal(uint32_t index) const {
  Type found = frame.local(index);
  if (!found.isReference()) reject("needs a reference in local {}, but finds {}", index, types_.describe(found));
  return found;
}

void Rules::store(uint32_t index, Type value) {
  std::vector<Type>& locals = frame.locals;
  uint32_t end = index + (value.isWide() ? 2 : 1);
  if (locals.size() < end) {
    budget_.spend(end - locals.size());
    locals.resize(end);
  }
  if (locals[index] == Kind::SecondHalf) locals[index - 1] = Kind::Top;
  if (locals[end - 1].isWide()) locals[end] = Kind::Top;
  locals[index] = value;
  if (value.isWide()) locals[index + 1] = Kind::SecondHalf;
}

void Rules::replace(Type from, Type to) {
  budget_.spend(frame.size());
  std::ranges::replace(frame.locals, from, to);
  std::ranges::replace(frame.stack, from, to);
}

void Rules::accessArray(BasicType element, bool stores) {
  Kind value = primitiveKindOf(static_cast<char>(element));
  if (stores) pop(value);
  pop(Kind::Int);
  Type array = popAny();
  Type wanted = TypeSystem::primitiveArray(element);
  bool holdsBooleans = element == BasicType::Byte && array == TypeSystem::primitiveArray(BasicType::Boolean);
  if (array != wanted && array != Kind::Null && !holdsBooleans) rejectOperand(types_.describe(wanted), array);
  if (!stores) push(value);
}

// Pops the index too, and gives the component's type.
Type Rules::popReferenceArray() {
  pop(Kind::Int);
  Type array = popAny();
  std::optional<Type> component = TypeSystem::referenceComponentOf(array);
  if (!component) rejectOperand("an array of references", array);
  return *component;
}

void Rules::accessField(const Bytecode& instruction) {
  MemberReference field = pool_.member(instruction.operand);
  Type value = types_.signatureOfConstant(instruction.operand).result;
  if (instruction.opcode == Opcode::putfield) {
    pop(value);
    // A constructor may set its own class's fields before it calls the superclass's.
    if (!frame.stack.empty() && frame.stack.back() == Kind::UninitializedThis && declaresField(types_.file(), field)) {
      return frame.stack.pop_back();
    }
  }
  checkProtectedUse(field, /*isField=*/true, pop(types_.ofClassConstant(field.classIndex)));
  if (instruction.opcode == Opcode::getfield) push(value);
}

void Rules::call(const Bytecode& instruction) {
  auto index = static_cast<uint16_t>(instruction.operand);
  const Signature& signature = types_.signatureOfConstant(index);
  popArguments(signature);
  if (instruction.opcode != Opcode::invokestatic && instruction.opcode != Opcode::invokedynamic) {
    MemberReference callee = pool_.member(index);
    if (instruction.opcode != Opcode::invokespecial) {
      Type receiver = pop(types_.ofClassConstant(callee.classIndex));
      bool clonesArray = receiver.dimensions() > 0 && callee.name == "clone";
      if (instruction.opcode == Opcode::invokevirtual && !clonesArray) {
        checkProtectedUse(callee, /*isField=*/false, receiver);
      }
    } else if (callee.name == "<init>") {
      construct(callee);
    } else {
      checkSpecialTarget(index);
      pop(types_.thisClass());
    }
  }
  if (signature.result != Kind::Top) push(signature.result);
}

// JVMS 4.9.2: the method is one of this class, of a superclass or of a direct superinterface.
void Rules::checkSpecialTarget(uint16_t index) {
  const ClassFile& file = types_.file();
  uint16_t classIndex = pool_.member(index).classIndex;
  std::string_view name = pool_.text(classIndex);
  if (name == file.name || name == file.superName || std::ranges::count(file.interfaceNames, name) > 0) return;
  Type target = types_.ofClassConstant(classIndex);
  if (!types_.isAssignable(types_.thisClass(), target) || pool_.tag(index) == ConstantTag::InterfaceMethodref) {
    reject("calls {}, which is neither a superclass nor a direct superinterface", types_.describe(target));
  }
}

void Rules::construct(const MemberReference& constructor) {
  Type named = types_.ofClassConstant(constructor.classIndex);
  Type receiver = popAny();
  if (receiver == Kind::UninitializedThis) {
    if (named != types_.thisClass() && pool_.text(constructor.classIndex) != types_.file().superName) {
      reject("initialises `this` as {}, which is neither its class nor the direct superclass", types_.describe(named));
    }
    frame.thisIsUninitialized = false;
    return replace(receiver, types_.thisClass());
  }
  if (receiver.kind() != Kind::Uninitialized) rejectOperand("an uninitialised object", receiver);
  Type made = types_.ofClassConstant(decodeBytecode(method_.code.bytecode, receiver.payload()).operand);
  if (made != named) reject("initialises a new {} as {}", types_.describe(made), types_.describe(named));
  checkProtectedUse(constructor, /*isField=*/false, made);
  replace(receiver, made);
}

void Rules::checkProtectedUse(const MemberReference& member, bool isField, Type receiver) {
  if (receiver == types_.thisClass() || !types_.isProtectedElsewhere(member, isField)) return;
  if (types_.isInstanceOfThisClass(receiver)) return;
  reject("uses the protected {} of {}, which is not of this class", member.name, types_.describe(receiver));
}

void Rules::allocate(const Bytecode& instruction) {
  if (instruction.opcode == Opcode::new_) {
    // Two objects of one type could not be told apart once one of them is initialised.
    Type fresh(Kind::Uninitialized, instruction.bci);
    if (std::ranges::count(frame.stack, fresh) > 0) reject("finds its last object on the stack, still uninitialised");
    replace(fresh, Kind::Top);
    return push(fresh);
  }
  int lengths = instruction.opcode == Opcode::multianewarray ? instruction.operand2 : 1;
  for (int count = 0; count < lengths; count++) pop(Kind::Int);
  if (instruction.opcode == Opcode::newarray) {
    return push(TypeSystem::primitiveArray(newarrayElementType(instruction.operand)));
  }
  Type named = types_.ofClassConstant(instruction.operand);
  push(instruction.opcode == Opcode::anewarray ? named.withDimensions(named.dimensions() + 1) : named);
}

void Rules::leave(const OpcodeInfo& info) {
  Type declared = signature_.result;
  bool matches = info.pops.empty()  ? declared == Kind::Top
                 : info.pops == "A" ? declared.isReference()
                                    : declared == primitiveKindOf(info.pops[0]);
  if (!matches)
    reject("does not match the method's result type, {}", sourceTypeName(returnDescriptor(method_.descriptor)));
  if (!info.pops.empty()) pop(declared);
  if (frame.thisIsUninitialized) reject("leaves a constructor that has not called another");
}

}  // namespace ferry::vm::verifier
