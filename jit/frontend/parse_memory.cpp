// Fields, arrays, allocation, casts and monitors.
#include <algorithm>

#include "jit/frontend/parser.h"
#include "jit/runtime/runtime_calls.h"
#include "vm/calls/known.h"
#include "vm/heap/heap_access.h"
#include "vm/loading/class_loading.h"

namespace ferry::jit {
namespace {

using vm::Opcode;

constexpr size_t kMaxKnownValues = 48;

Facts factsOfDeclared(Class* type) {
  const Class* element = type;
  while (element != nullptr && element->isArray()) element = element->component;
  if (element == nullptr || element->is(vm::kInterface)) return {};
  return {type, hasNoSubtypes(*type)};
}

Class* findLoadedType(std::string_view descriptor, vm::Loader& loader) {
  if (descriptor.size() == 1) return &vm::primitiveClass(vm::basicTypeOf(descriptor));
  if (descriptor[0] == '[') {
    Class* component = findLoadedType(descriptor.substr(1), loader);
    return component != nullptr ? component->arrayClass.load() : nullptr;
  }
  std::string_view name = descriptor.substr(1, descriptor.size() - 2);
  // Only the JDK may define classes in java.*.
  return (name.starts_with("java/") ? vm::Loader::boot() : loader).findLoaded(name);
}

// Reflection can change a final instance field, except in these classes.
bool isTrustedFinal(const vm::Field& field) {
  const Class& holder = *field.holder;
  // The VM itself changes a call site's target, and System's streams.
  if (!field.is(vm::kFinal) || holder.name == "java/lang/invoke/CallSite") return false;
  if (field.is(vm::kStatic)) return holder.isInitialized() && holder.name != "java/lang/System";
  return holder.isHidden || holder.super->name == "java/lang/Record" ||
         (holder.loader->isBoot() &&
          (holder.name.starts_with("java/lang/") || holder.name.starts_with("java/util/concurrent/atomic/")));
}

MemoryAccess accessTo(const vm::Field& field) {
  // A collection clears a referent, so it must be read anew each time.
  bool isReferent = field.holder->name == "java/lang/ref/Reference" && field.name() == "referent";
  return {.type = field.type,
          .isVolatile = field.is(vm::kVolatile) || isReferent,
          .isFinal = !field.is(vm::kStatic) && isTrustedFinal(field),
          .offset = field.offset,
          .alias = aliasOf(field)};
}

// Each access has an index node of its own; this is the Int behind it.
Node* indexKey(Node* index) {
  index = withoutPi(index);
  return index->op == Op::ZeroExtend ? withoutPi(index->inputs[0]) : index;
}

}  // namespace

Facts Parser::factsOf(std::string_view descriptor, const Class& context) const {
  return descriptor.size() > 1 ? factsOfDeclared(findLoadedType(descriptor, *context.loader)) : Facts{};
}

Node* Parser::nonNull(Node* object) {
  if (object->facts.isNonNull) return object;
  Node* check = require(out().negation(out().isNull(object)), functionAddress(runtime::throwNullPointer));
  Facts facts = object->facts;
  facts.isNonNull = true;
  return refine(object, check, facts);
}

Node* Parser::checkedIndex(Node* array, Node* index) {
  Node* length = out().emit(Op::ArrayLength, Type::Int, {array});
  Node* isInside = out().below(index, length);
  Node* wide = out().emit(Op::ZeroExtend, Type::Long, {index});
  if (isInside->isConstant(1)) return wide;
  Node* check = require(isInside, functionAddress(runtime::throwIndexOutOfBounds), {index, length});
  return out().pi(wide, check, {});
}

Node* Parser::emitAccess(Op op, Type type, Arguments inputs, MemoryAccess access) {
  Node* node = graph_.newNode(op, type, std::move(inputs));
  node->access = access;
  // For the guard's slow path.
  if (target_.hasGuards) node->state = checkpoint();
  out().append(node);
  if (node->effect() == Effect::Clobbers) forgetMemory();
  return node;
}

void Parser::forgetMemory(AliasClass alias) {
  std::erase_if(path_.memory, [&](const KnownValue& known) {
    return known.alias == alias || (alias == kAnyAlias && !known.isFinal);
  });
}

Node* Parser::load(Node* object, Node* index, MemoryAccess access, Facts facts) {
  KnownValue place{withoutPi(object), indexKey(index), access.alias, nullptr, access.isFinal};
  bool isPlain = !access.isVolatile && !access.isPinned;
  for (const KnownValue& known : path_.memory) {
    if (isPlain && known.isAt(place)) return known.value;
  }
  place.value = emitAccess(Op::Load, typeOf(access.type), {object, index}, access);
  place.value->facts = facts;
  if (isPlain && path_.memory.size() < kMaxKnownValues) path_.memory.push_back(place);
  return place.value;
}

Node* Parser::store(Node* object, Node* index, MemoryAccess access, Node* value, bool isFinal) {
  Node* target = withoutPi(object);
  Node* node = emitAccess(Op::Store, Type::Void, {object, index, value}, access);
  // Running again from the checkpoint makes a new object, so a store to one made since then leaves no trace.
  if (!target->isAllocation() || target->id < path_.nodesBeforeCheckpoint) noteSideEffect();
  std::erase_if(path_.memory, [&](const KnownValue& known) {
    bool isOtherObject = known.object != target && target->isAllocation() &&
                         (known.object->isAllocation() || known.object->id < target->id);
    return access.alias == kAnyAlias || (known.alias == access.alias && !isOtherObject);
  });
  if (!access.isVolatile && !access.isPinned) {
    if (path_.memory.size() >= kMaxKnownValues) path_.memory.erase(path_.memory.begin());
    Node* stored = value->type == Type::Int ? out().narrow(value, access.type) : value;
    path_.memory.push_back({target, indexKey(index), access.alias, stored, isFinal && target->isAllocation()});
  }
  return node;
}

Node* Parser::readConstant(Node* object, size_t offset, BasicType type, uint8_t stableDimensions) {
  vm::Thread& thread = compilation_.thread;
  // Null, so that a load stays in its place, if this node has no room for the object.
  if (type == BasicType::Reference &&
      !vm::heap::applyGuard(thread, object->constantObject(), offset, gc::kReferenceBytes, gc::Access::Read,
                            vm::IfNoRoom::GiveUp)) {
    return nullptr;
  }
  vm::Slot value = vm::heap::loadSlot(thread, object->constantObject(), offset, type);
  if (type != BasicType::Reference) return graph_.constant(typeOf(type), value.l);
  Node* constant = graph_.objectConstant(thread.root(value.ref), /*isPermanentRoot=*/false);
  if (!constant->isConstant())
    constant->facts.stableDimensions = std::max(constant->facts.stableDimensions, stableDimensions);
  return constant;
}

Node* Parser::loadField(Node* object, const vm::Field& field) {
  bool fitsHolder = field.is(vm::kStatic) || (object->facts.isExact && object->facts.type->isSubtypeOf(*field.holder));
  if (object->op == Op::ObjectConstant && fitsHolder && (field.isStable() || isTrustedFinal(field))) {
    auto dimensions = static_cast<uint8_t>(field.isStable() ? field.descriptor().find_first_not_of('[') : 0);
    Node* constant = readConstant(object, field.offset, field.type, dimensions);
    if (constant != nullptr && closedWorld() != nullptr) closedWorld()->noteConstantField(constant, object, field);
    if (constant != nullptr && (isTrustedFinal(field) || !constant->isConstant(0))) return constant;
  }
  return load(object, graph_.longConstant(0), accessTo(field), factsOf(field.descriptor(), *field.holder));
}

void Parser::parseFieldAccess() {
  const vm::Field& field = *instruction_->field;
  bool isLoad = bytecode_.opcode == Opcode::getfield || bytecode_.opcode == Opcode::getstatic;
  if (field.is(vm::kStatic)) ensureInitialized(*field.holder);
  Node* value = isLoad ? nullptr : pop(typeOf(field.type));
  Node* object =
      field.is(vm::kStatic) ? graph_.objectConstant(field.holder->statics(), true) : nonNull(pop(Type::Reference));
  if (isLoad) {
    push(loadField(object, field));
    return countAccess(object, field.type, gc::Access::Read);
  }
  if (field.type == BasicType::Boolean) value = out().narrow(value, field.type);
  store(object, graph_.longConstant(0), accessTo(field), value, field.is(vm::kFinal));
  countAccess(object, field.type, gc::Access::Write);
}

void Parser::parseElementLoad(BasicType type) {
  Node* position = pop(Type::Int);
  Node* array = nonNull(pop(Type::Reference));
  Node* index = checkedIndex(array, position);
  Node* element = nullptr;
  if (array->op == Op::ObjectConstant && array->facts.stableDimensions > 0 && index->isConstant()) {
    size_t offset = gc::kElementsOffset + (index->immediate << vm::sizeShift(type));
    element = readConstant(array, offset, type, array->facts.stableDimensions - 1);
  }
  if (element == nullptr || element->isConstant(0)) {
    Class* component =
        type == BasicType::Reference && array->facts.type != nullptr ? array->facts.type->component : nullptr;
    element = load(array, index, accessToElements(type), factsOfDeclared(component));
  }
  push(element);
  countAccess(array, type, gc::Access::Read);
}

void Parser::parseElementStore(BasicType type) {
  Node* value = pop(typeOf(type));
  Node* position = pop(Type::Int);
  Node* array = nonNull(pop(Type::Reference));
  Node* index = checkedIndex(array, position);
  if (type == BasicType::Reference) {
    require(out().emit(Op::CanStore, Type::Condition, {array, value}), functionAddress(runtime::throwArrayStore),
            {value});
  } else if (type == BasicType::Byte && out().narrow(value, BasicType::Boolean) != value) {
    // The one opcode serves byte and boolean arrays.
    Node* holdsBooleans = out().instanceOf(array, vm::primitiveArrayClass(BasicType::Boolean), false);
    value = out().emit(Op::Select, Type::Int, {holdsBooleans, out().narrow(value, BasicType::Boolean), value});
  }
  store(array, index, accessToElements(type), value);
  countAccess(array, type, gc::Access::Write);
}

void Parser::ensureInitialized(Class& type) {
  if (closedWorld() != nullptr) closedWorld()->initializeEarly(type);
  if (type.isInitialized()) return;
  // A static method runs only once its class is initialised, or while this thread initialises it.
  if (&type == method_.holder && method_.is(vm::kStatic)) return;
  Node* node = out().emit(Op::InitializeClass, Type::Void);
  node->subject = &type;
  node->state = stateBefore();
  node->onException = whenExceptionIsRare();
  forgetMemory();
}

Node* Parser::allocate(Op op, Class& type, Arguments inputs) {
  Node* node = out().emit(op, Type::Reference, std::move(inputs));
  node->subject = &type;
  node->facts = Facts::exactly(type);
  node->state = stateBefore();
  node->onException = whenExceptionIsRare();
  return node;
}

void Parser::parseNew() {
  Class& type = *instruction_->type;
  if (type.is(vm::kAbstract)) {
    flushCounts();
    Node* call =
        emitRuntimeCall(functionAddress(runtime::newInstance), Type::Reference, {graph_.symbol(ClassSymbol{&type})});
    return push(finishCall(call, BasicType::Reference));
  }
  ensureInitialized(type);
  checkpoint();
  push(allocate(Op::New, type));
}

void Parser::parseNewArray() {
  Node* length = pop(Type::Int);
  require(out().lessOrEqual(graph_.intConstant(0), length), functionAddress(runtime::newArray),
          {graph_.symbol(ClassSymbol{instruction_->type}), length});
  push(allocate(Op::NewArray, *instruction_->type, {length}));
}

void Parser::parseNewMultiArray() {
  Class& type = *instruction_->type;
  int32_t dimensions = bytecode_.operand2;
  if (closedWorld() != nullptr) {
    // Hardware takes the lengths as they are.
    Arguments arguments(path_.stack.end() - dimensions, path_.stack.end());
    path_.stack.resize(path_.stack.size() - dimensions);
    push(emitRuntimeCall(functionAddress(runtime::newMultiArray), Type::Reference, std::move(arguments)));
    path_.stack.back()->subject = &type;
    path_.stack.back()->facts = Facts::exactly(type);
    return;
  }
  Node* lengths = allocate(Op::NewArray, vm::primitiveArrayClass(BasicType::Int), {graph_.intConstant(dimensions)});
  for (int32_t dimension = dimensions - 1; dimension >= 0; dimension--) {
    emitAccess(Op::Store, Type::Void, {lengths, graph_.longConstant(dimension), pop(Type::Int)},
               accessToElements(BasicType::Int));
  }
  flushCounts();
  Node* call = emitRuntimeCall(functionAddress(runtime::newMultiArray), Type::Reference,
                               {graph_.symbol(ClassSymbol{&type}), lengths});
  call->facts = Facts::exactly(type);
  push(finishCall(call, BasicType::Reference));
}

Node* Parser::cast(Node* object, Class& type, Node* check) {
  Facts facts = object->facts;
  bool knowsBetter = facts.isExact || (facts.type != nullptr && facts.type->isSubtypeOf(type));
  if (!knowsBetter && (!type.is(vm::kInterface) || facts.type == nullptr || facts.type->super == nullptr)) {
    facts.type = &type;
    facts.isExact = hasNoSubtypes(type);
  }
  return refine(object, check, facts);
}

void Parser::parseCheckCast() {
  Class& type = *instruction_->type;
  Node* object = path_.stack.back();
  Node* fits = out().instanceOf(object, type, true);
  if (fits->isConstant(1)) return;
  cast(object, type,
       require(fits, functionAddress(runtime::throwClassCast), {object, graph_.symbol(ClassSymbol{&type})}));
}

void Parser::parseMonitor() {
  Node* object = pop(Type::Reference);
  if (bytecode_.opcode == Opcode::monitorenter) {
    object = nonNull(object);
    Node* node = out().emit(Op::MonitorEnter, Type::Void, {object});
    node->state = stateAfter();
    node->completesWith = BasicType::Void;
    forgetMemory();
  } else {
    // Neither check can fail in code from javac. If one does, nothing has been released.
    noteSideEffect();
    speculate(out().negation(out().isNull(object)), TrapReason::Exception);
    speculate(out().emit(Op::MonitorExit, Type::Condition, {object}), TrapReason::Exception);
  }
  noteSideEffect();
}

}  // namespace ferry::jit
