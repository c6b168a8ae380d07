#include "jit/frontend/intrinsics.h"

#include <cstring>

#include "jit/runtime/runtime_calls.h"
#include "vm/calls/known.h"
#include "vm/heap/heap_access.h"
#include "vm/loading/box_cache.h"
#include "vm/loading/class_loading.h"
#include "vm/objects/unsafe_statics.h"
#include "vm/threads/stack_walk.h"

namespace ferry::jit {
namespace {

constexpr std::pair<std::string_view, MathFunction> kMathFunctions[] = {
    {"sqrt", MathFunction::Sqrt},
    {"abs", MathFunction::Abs},
    {"min", MathFunction::Min},
    {"max", MathFunction::Max},
    {"floor", MathFunction::Floor},
    {"ceil", MathFunction::Ceil},
    {"rint", MathFunction::Rint},
    {"fma", MathFunction::Fma},
    {"multiplyHigh", MathFunction::MultiplyHigh},
    {"bitCount", MathFunction::BitCount},
    {"numberOfLeadingZeros", MathFunction::LeadingZeros},
    {"numberOfTrailingZeros", MathFunction::TrailingZeros},
    {"reverseBytes", MathFunction::ReverseBytes},
};

constexpr std::pair<std::string_view, BasicType> kUnsafeTypes[] = {
    {"Int", BasicType::Int},     {"Long", BasicType::Long},     {"Reference", BasicType::Reference},
    {"Byte", BasicType::Byte},   {"Short", BasicType::Short},   {"Char", BasicType::Char},
    {"Float", BasicType::Float}, {"Double", BasicType::Double},
};

}  // namespace

bool Intrinsics::expand() {
  if (!callee_.holder->loader->isBoot()) return false;
  std::string_view holder = callee_.holder->name;
  if (target_.closedWorld != nullptr && needsRuntime()) return false;
  // A native counts as one bytecode either way, so a profile need only keep the Java bodies that do a program's work.
  bool hidesNoWork =
      callee_.is(vm::kNative) || holder == "jdk/internal/misc/Unsafe" || holder.starts_with("java/lang/invoke/");
  if (target_.isProfiling && isDigest()) return expandDigest();
  if (target_.counts && callee_.leafFunction == nullptr && !(target_.isProfiling && hidesNoWork)) return false;
  // One without arguments, such as Math.random, is no function of them.
  if (!arguments_.empty() &&
      (holder == "java/lang/Math" || holder == "java/lang/StrictMath" || holder == "java/lang/Integer" ||
       holder == "java/lang/Long" || holder == "java/lang/Float" || holder == "java/lang/Double")) {
    return expandMath();
  }
  if (callee_.leafFunction != nullptr) {
    Node* result = callLeaf(callee_.leafFunction, typeOf(callee_.returnType), arguments_);
    return give(result->type == Type::Int ? out().narrow(result, callee_.returnType) : result);
  }
  if (holder == "java/lang/Object") return expandObject();
  if (holder == "java/lang/Class") return expandClass();
  if (holder == "jdk/internal/misc/Unsafe") return expandUnsafe();
  if (holder == "java/lang/StringLatin1" || holder == "java/lang/StringUTF16") return expandStrings();
  if (holder == "java/math/BigInteger") return expandBigInteger();
  if (holder == "java/lang/StringCoding" || holder == "sun/nio/cs/ISO_8859_1$Encoder") return expandCoding();
  if (holder == "jdk/internal/util/ArraysSupport" && is("vectorizedMismatch")) return expandMismatch();
  if (holder.starts_with("java/util/zip/CRC32") || holder == "java/util/zip/Adler32") return expandChecksum();
  if (isDigest()) return expandDigest();
  if (holder == "jdk/internal/reflect/Reflection") return expandReflection();
  return expandOther();
}

// These end in a leaf function. Where there is none to call, their Java bodies serve.
bool Intrinsics::needsRuntime() const {
  std::string_view holder = callee_.holder->name;
  if (holder == "java/lang/StringUTF16") return !is("getChar");
  return holder == "java/lang/StringLatin1" || holder == "java/lang/StringCoding" || is("arraycopy") || is("clone");
}

bool Intrinsics::isDigest() const {
  return callee_.holder->name.starts_with("sun/security/provider/") && is("implCompress0");
}

bool Intrinsics::give(Node* result) {
  if (result->type == Type::Condition) result = out().convert(result, Type::Int);
  if (result->type != Type::Void) parser_.push(result);
  return true;
}

bool Intrinsics::maySpeculate() const {
  return target_.closedWorld != nullptr ||
         (!parser_.expectsException() && !parser_.instruction_->has(vm::kSpeculationFailed));
}

Class* Intrinsics::constantClass(Node* mirror) const {
  if (mirror->op != Op::ObjectConstant) return nullptr;
  return &vm::classFromMirror(parser_.compilation_.thread, mirror->constantObject());
}

Node* Intrinsics::assumeNonNull(Node* object) {
  if (object->facts.isNonNull) return object;
  Facts facts = object->facts;
  facts.isNonNull = true;
  return parser_.refine(object, parser_.speculate(out().negation(out().isNull(object)), TrapReason::Speculation),
                        facts);
}

// Zero-extended, a negative start or length is too big for any array.
void Intrinsics::assumeRange(Node* array, Node* start, Node* length, int32_t unitShift) {
  auto widen = [&](Node* value) { return out().emit(Op::ZeroExtend, Type::Long, {value}); };
  Node* end = out().binary(Op::Add, widen(start), widen(length));
  end = out().binary(Op::ShiftLeft, end, graph_.intConstant(unitShift));
  parser_.speculate(out().lessOrEqual(end, widen(out().emit(Op::ArrayLength, Type::Int, {array}))),
                    TrapReason::Speculation);
}

// Makes the ordinary call unless all of each array is open. The expansion must hold no safepoint.
bool Intrinsics::whenOpen(const Parser::Arguments& read, Node* written, const std::function<void()>& expansion,
                          std::optional<BasicType> element) {
  constexpr double kOpenProbability = 0.999;
  std::vector<Path> closed;
  auto test = [&](Node* array, gc::Access access) {
    const Class* component = array->facts.type != nullptr ? array->facts.type->component : nullptr;
    std::optional<BasicType> type = component != nullptr ? component->basicType : element;
    if (!target_.hasGuards || (type && graph_.omitsGuard(target_, vm::kindOfArrays(*type)))) return;
    Node* isOpen = out().emit(Op::IsOpen, Type::Condition, {array}, static_cast<int64_t>(access));
    closed.push_back(parser_.split(isOpen, kOpenProbability));
  };
  for (Node* array : read) test(array, gc::Access::Read);
  if (written != nullptr) test(written, gc::Access::Write);
  expansion();
  if (closed.empty()) return true;
  std::vector<Path> done = {parser_.takePath()};
  parser_.path_ = parser_.merge(std::move(closed));
  parser_.emitCall(graph_.symbol(MethodSymbol{&callee_}), arguments_, callee_.descriptor());
  done.push_back(parser_.takePath());
  parser_.path_ = parser_.merge(std::move(done));
  return true;
}

Node* Intrinsics::elementAddress(Node* array, Node* index, BasicType type) {
  Node* address = out().emit(Op::AddressOf, Type::Reference,
                             {array, index->type == Type::Int ? out().convert(index, Type::Long) : index});
  address->access = {.indexShift = vm::sizeShift(type), .offset = gc::kElementsOffset};
  return address;
}

Node* Intrinsics::callLeaf(const void* function, Type type, Parser::Arguments arguments,
                           std::optional<AliasClass> writes) {
  Node* call = out().emit(Op::LeafCall, type, std::move(arguments), FunctionSymbol{function});
  if (!writes) return call;
  call->access.alias = *writes;
  parser_.forgetMemory(*writes);
  parser_.noteSideEffect();
  return call;
}

bool Intrinsics::callRuntime(const void* function, Parser::Arguments arguments, Facts facts) {
  Node* call = parser_.emitRuntimeCall(function, typeOf(callee_.returnType), std::move(arguments));
  call->facts = facts;
  return give(parser_.finishCall(call, callee_.returnType));
}

bool Intrinsics::expandMath() {
  Type result = typeOf(callee_.returnType);
  if (!callee_.is(vm::kStatic)) return false;
  if (callee_.matches("valueOf", "(I)Ljava/lang/Integer;") || callee_.matches("valueOf", "(J)Ljava/lang/Long;")) {
    return expandBox();
  }
  if (is("floatToRawIntBits") || is("intBitsToFloat") || is("doubleToRawLongBits") || is("longBitsToDouble")) {
    return give(out().emit(Op::Reinterpret, result, arguments_));
  }
  for (auto [name, function] : kMathFunctions) {
    if (!is(name)) continue;
    Node* value = out().math(function, arguments_[0]->type, arguments_);
    return give(value->type == result ? value : out().convert(value, result));
  }
  if (callee_.leafFunction == nullptr) return false;
  if (is("pow") && arguments_[1]->isConstant(std::bit_cast<int64_t>(2.0))) {
    return give(out().binary(Op::Multiply, arguments_[0], arguments_[0]));
  }
  if (target_.closedWorld != nullptr) return false;
  return give(out().emit(Op::PureCall, result, arguments_, FunctionSymbol{callee_.leafFunction}));
}

// The other boxes have no cache, or are seldom made in bulk.
bool Intrinsics::expandBox() {
  const vm::Field* cache = vm::findBoxCache(*callee_.holder);
  if (cache == nullptr || parser_.isQuick()) return false;
  Node* boxes = parser_.loadField(graph_.objectConstant(cache->holder->statics(), true), *cache);
  return give(parser_.allocate(Op::Box, *callee_.holder, {arguments_[0], boxes}));
}

bool Intrinsics::expandReflection() {
  if (is("getCallerClass")) {
    const Parser* caller = parser_.caller_;
    while (caller != nullptr && vm::onlyPassesCallOn(caller->method_)) caller = caller->caller_;
    // A method handle that reaches this method leaves no frame of a caller-sensitive method here.
    return caller != nullptr && parser_.method_.has(vm::kCallerSensitive) &&
           give(graph_.objectConstant(caller->method_.holder->mirror(), true));
  }
  if (!is("getClassAccessFlags") || !maySpeculate()) return false;
  Node* id = parser_.loadField(assumeNonNull(arguments_[0]), vm::known::classId.get());
  return give(out().emit(Op::PureCall, Type::Int, {id}, FunctionSymbol{functionAddress(runtime::accessFlagsOf)}));
}

bool Intrinsics::expandObject() {
  Node* self = arguments_[0];
  if (is("<init>")) return true;
  if (is("hashCode")) return give(out().emit(Op::IdentityHash, Type::Int, {self}));
  if (is("clone")) {
    Class* cloneable = vm::Loader::boot().findLoaded("java/lang/Cloneable");
    Node* mayClone = out().instanceOf(self, *cloneable, false);
    if (!mayClone->isConstant(1) && !maySpeculate()) return false;
    parser_.speculate(mayClone, TrapReason::Speculation);
    return callRuntime(functionAddress(runtime::cloneObject), {self}, {self->facts.type, self->facts.isExact, true});
  }
  if (!is("getClass")) return false;
  Node* mirror = out().emit(Op::Mirror, Type::Reference, {out().emit(Op::ClassWord, Type::Int, {self})});
  mirror->facts = Facts::exactly(vm::known::classClass.loaded());
  return give(mirror);
}

bool Intrinsics::expandClass() {
  Class* type = callee_.is(vm::kStatic) ? nullptr : constantClass(arguments_[0]);
  if (is("getSuperclass")) {
    Node* id = parser_.loadField(arguments_[0], vm::known::classId.get());
    Node* mirror =
        out().emit(Op::PureCall, Type::Reference, {id}, FunctionSymbol{functionAddress(runtime::superclassOf)});
    mirror->facts = {callee_.holder, /*isExact=*/true, /*isNonNull=*/false};
    return give(mirror);
  }
  if (type == nullptr) {
    if (!is("isInstance") && !is("isArray") && !is("isPrimitive") && !is("isInterface") && !is("isAssignableFrom"))
      return false;
    if (is("isAssignableFrom") && !maySpeculate()) return false;
    auto idOf = [&](Node* mirror) { return parser_.loadField(mirror, vm::known::classId.get()); };
    Node* id = idOf(arguments_[0]);
    auto ask = [&](auto* function, Parser::Arguments inputs) {
      return give(out().emit(Op::PureCall, Type::Int, std::move(inputs), FunctionSymbol{functionAddress(function)}));
    };
    if (is("isInstance")) return ask(runtime::isInstance, {id, arguments_[1]});
    if (is("isAssignableFrom")) return ask(runtime::isAssignableFrom, {id, idOf(assumeNonNull(arguments_[1]))});
    if (is("isInterface")) return ask(runtime::isInterface, {id});
    return ask(is("isArray") ? runtime::isArrayClass : runtime::isPrimitiveClass, {id});
  }
  auto truth = [&](bool value) { return give(graph_.intConstant(value ? 1 : 0)); };
  if (is("isArray")) return truth(type->isArray());
  if (is("isPrimitive")) return truth(type->isPrimitive());
  if (is("isInterface")) return truth(type->is(vm::kInterface));
  if (type->isPrimitive()) return false;
  if (is("isInstance")) return give(out().instanceOf(arguments_[1], *type, false));
  if (!is("cast") || !maySpeculate()) return false;
  Node* check = parser_.speculate(out().instanceOf(arguments_[1], *type, true), TrapReason::Speculation);
  return give(parser_.cast(arguments_[1], *type, check));
}

bool Intrinsics::expandArrayCopy() {
  auto elementOf = [](Node* array) { return array->facts.type != nullptr ? array->facts.type->component : nullptr; };
  Class* element = elementOf(arguments_[0]) != nullptr ? elementOf(arguments_[0]) : elementOf(arguments_[2]);
  // Quick code counts only constant amounts.
  if (!maySpeculate() || element == nullptr || (target_.isProfiling && parser_.isQuick())) {
    return callRuntime(functionAddress(runtime::copyArray), arguments_, {});
  }
  Node* from = assumeNonNull(arguments_[0]);
  Node* to = assumeNonNull(arguments_[2]);
  Node* length = arguments_[4];
  BasicType type = element->basicType;
  auto classWordOf = [&](Node* array) { return out().emit(Op::ClassWord, Type::Int, {array}); };
  Node* fits = out().equal(classWordOf(from), classWordOf(to));
  if (type == BasicType::Reference) {
    fits = out().emit(Op::PureCall, Type::Int, {classWordOf(from), classWordOf(to)},
                      FunctionSymbol{functionAddress(runtime::isSubtypeArray)});
    fits = out().negation(out().equal(fits, graph_.intConstant(0)));
  }
  // Their lengths may be read only once both are known to be arrays.
  Node* check = parser_.speculate(fits, TrapReason::Speculation);
  assumeRange(check != nullptr ? out().pi(from, check, from->facts) : from, arguments_[1], length);
  assumeRange(check != nullptr ? out().pi(to, check, to->facts) : to, arguments_[3], length);
  Node* size = out().emit(Op::ZeroExtend, Type::Long, {length});
  if (type != BasicType::Reference) size = out().binary(Op::ShiftLeft, size, graph_.intConstant(vm::sizeShift(type)));
  if (target_.isProfiling) {
    // Each byte is read and written.
    Node* bytes = out().binary(Op::Multiply, size,
                               graph_.longConstant(type == BasicType::Reference ? 2 * gc::kReferenceBytes : 2));
    out().emit(Op::Count, Type::Void, {bytes}, offsetof(gc::Counts, rangeBytes));
  }
  return whenOpen(
      {from}, to,
      [&] {
        callLeaf(
            type == BasicType::Reference ? functionAddress(vm::heap::moveReferences) : functionAddress(std::memmove),
            Type::Void, {elementAddress(to, arguments_[3], type), elementAddress(from, arguments_[1], type), size},
            aliasOfElements(type));
      },
      type);
}

bool Intrinsics::expandNewArray() {
  Class* component = constantClass(arguments_[0]);
  Class* type = component != nullptr ? component->arrayClass.load() : nullptr;
  if (!maySpeculate()) return false;
  parser_.speculate(out().lessOrEqual(graph_.intConstant(0), arguments_[1]), TrapReason::Speculation);
  if (type == nullptr) {
    Node* id = parser_.loadField(assumeNonNull(arguments_[0]), vm::known::classId.get());
    Node* arrayType = callLeaf(functionAddress(runtime::arrayClassOf), Type::Long, {id});
    parser_.speculate(out().negation(out().equal(arrayType, graph_.longConstant(0))), TrapReason::Speculation);
    return callRuntime(functionAddress(runtime::newArray), {arrayType, arguments_[1]}, {.isNonNull = true});
  }
  return give(parser_.allocate(Op::NewArray, *type, {arguments_[1]}));
}

bool Intrinsics::expandUnsafe() {
  if (is("fullFence") && target_.callsForFullFence) return false;
  if (is("fullFence") || is("loadFence") || is("storeFence")) {
    out().emit(Op::Fence, Type::Void, {}, is("fullFence") ? 1 : 0);
    parser_.forgetMemory();
    return true;
  }
  if (is("allocateInstance")) {
    Class* type = constantClass(arguments_[1]);
    if (type == nullptr || !type->isInitialized() || type->is(vm::kAbstract) || type == &vm::known::classClass.loaded())
      return false;
    parser_.checkpoint();
    return give(parser_.allocate(Op::New, *type));
  }
  if (!callee_.descriptor().starts_with("(Ljava/lang/Object;J")) return false;
  for (std::string_view operation : {"get", "put", "compareAndSet", "compareAndExchange"}) {
    if (!callee_.name().starts_with(operation)) continue;
    std::string_view rest = callee_.name().substr(operation.size());
    for (auto [name, type] : kUnsafeTypes) {
      if (rest.starts_with(name)) return expandUnsafeAccess(operation, type, rest.substr(name.size()));
    }
  }
  return false;
}

// False if the access may name a static field by its class, which only the native handles; see unsafe_statics.h.
bool Intrinsics::ruleOutStatic(Node* base, Node* offset) {
  if (offset->isConstant() && offset->immediate < vm::kStaticOffsetBias) return true;
  const Parser* caller = &parser_;
  while (caller != nullptr && vm::isInternalUnsafe(*caller->method_.holder)) caller = caller->caller_;
  if (caller != nullptr && !vm::callsUnsafeForProgram(*caller->method_.holder)) return true;
  Node* isClass = out().instanceOf(base, vm::known::classClass.loaded(), false);
  if (isClass->isConstant()) return isClass->isConstant(0);
  if (!maySpeculate()) return false;
  parser_.speculate(out().negation(isClass), TrapReason::Speculation);
  return true;
}

bool Intrinsics::expandUnsafeAccess(std::string_view operation, BasicType type, std::string_view order) {
  bool isPlain = order.empty() || order == "Unaligned";
  bool isAtomic = operation.starts_with("compare");
  if (isAtomic ? !callee_.is(vm::kNative) : arguments_.size() != (operation == "get" ? 3 : 4)) return false;
  Node* object = arguments_[1];
  if (!ruleOutStatic(object, arguments_[2])) return false;
  // A null base means a raw address, which must pass the VM's hook while a guard is on.
  if (target_.hasGuards && !object->facts.isNonNull) {
    if (!maySpeculate()) return false;
    object = assumeNonNull(object);
  }
  MemoryAccess access{.type = type, .isVolatile = !isPlain || isAtomic, .isPinned = true};
  if (operation == "get") return give(parser_.load(object, arguments_[2], access));
  if (operation == "put") {
    // On x86 a store needs a fence after it only to be sequentially consistent.
    if (order == "Release" || order == "Opaque") {
      out().emit(Op::Fence, Type::Void);
      access.isVolatile = false;
      access.isOrdered = true;
    }
    parser_.store(object, arguments_[2], access, arguments_[3]);
    parser_.noteSideEffect();
    return true;
  }
  Node* found = parser_.emitAccess(Op::CompareAndExchange, typeOf(type),
                                   {object, arguments_[2], arguments_[4], arguments_[3]}, access);
  parser_.noteSideEffect();
  return give(operation == "compareAndSet" ? out().equal(found, arguments_[3]) : found);
}

bool Intrinsics::expandOther() {
  std::string_view holder = callee_.holder->name;
  if (holder == "java/lang/System" && is("arraycopy")) return expandArrayCopy();
  if (holder == "java/lang/System" && is("identityHashCode")) {
    return maySpeculate() && give(out().emit(Op::IdentityHash, Type::Int, {assumeNonNull(arguments_[0])}));
  }
  // A cluster listens for the program's own pauses. The library spins only on volatile fields, which need no help.
  if (holder == "java/lang/Thread" && is("onSpinWait")) return parser_.method_.holder->isPartOfJdk();
  if (holder == "java/lang/Thread" && is("currentThread")) {
    Node* thread = out().emit(Op::CurrentThread, Type::Reference);
    thread->facts = {callee_.holder, false, true};
    return give(thread);
  }
  if (holder == "java/lang/reflect/Array" && is("newArray")) {
    return expandNewArray();
  }
  if (holder == "java/lang/ref/Reference" && is("refersTo0")) {
    return give(out().equal(parser_.loadField(arguments_[0], vm::known::referenceReferent.get()), arguments_[1]));
  }
  if (holder == "java/lang/invoke/MethodHandleImpl" && is("isCompileConstant")) {
    return give(graph_.intConstant(arguments_[0]->op == Op::ObjectConstant ? 1 : 0));
  }
  if (holder == "java/lang/invoke/MethodHandleImpl" && is("profileBoolean")) return give(arguments_[0]);
  if (holder == "jdk/internal/util/Preconditions" && is("checkIndex") && arguments_[0]->type == Type::Int &&
      maySpeculate()) {
    parser_.speculate(out().lessOrEqual(graph_.intConstant(0), arguments_[1]), TrapReason::Speculation);
    parser_.speculate(out().below(arguments_[0], arguments_[1]), TrapReason::Speculation);
    return give(arguments_[0]);
  }
  return false;
}

}  // namespace ferry::jit
