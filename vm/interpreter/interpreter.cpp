// A threaded interpreter. Calls between interpreted methods stay inside one loop: the caller's topmost operands
// become the callee's first locals.
//
// Invariant: before anything that may collect, throw or walk the stack, SAVE stores pc and sp in the frame, with the
// instruction's operands still on the stack. No Object* is kept across it.
#include "vm/interpreter/interpreter.h"

#include <algorithm>
#include <bit>

#include "vm/bytecode/arithmetic.h"
#include "vm/calls/calls.h"
#include "vm/calls/exceptions.h"
#include "vm/code/compile_broker.h"
#include "vm/code/compiled_calls.h"
#include "vm/code/lifting.h"
#include "vm/diagnostics/profiling.h"
#include "vm/heap/allocation.h"
#include "vm/heap/barriers.h"
#include "vm/heap/silent_stores.h"
#include "vm/interpreter/decoder.h"
#include "vm/interpreter/entered_monitors.h"
#include "vm/interpreter/slow_paths.h"
#include "vm/threads/monitors.h"

namespace ferry::vm {
namespace {

using namespace arithmetic;
using gc::Access;

template <typename T>
constexpr int kSlots = sizeof(T) == 8 && !std::is_pointer_v<T> ? 2 : 1;

template <typename T>
T get(Slot slot) {
  if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>(slot.bits);
  } else if constexpr (std::is_same_v<T, float>) {
    return slot.f;
  } else {
    return static_cast<T>(slot.i);
  }
}

// Always a whole slot: a narrow store followed by a wide load would stall the processor.
template <typename T>
Slot slotOf(T value) {
  if constexpr (sizeof(T) == 8) {
    return {.bits = std::bit_cast<uint64_t>(value)};
  } else if constexpr (std::is_same_v<T, float>) {
    return {.bits = std::bit_cast<uint32_t>(value)};
  } else {
    return {.bits = static_cast<uint32_t>(int32_t{value})};
  }
}

InterpretedFrame* pushFrame(Thread& thread, Frame* caller, Method& method, DecodedCode& code, Slot* locals) {
  auto* frame = reinterpret_cast<InterpretedFrame*>(locals + code.maxLocals);
  frame->caller = caller;
  frame->kind = FrameKind::Interpreted;
  frame->returnsToNative = false;
  frame->method = &method;
  frame->locals = locals;
  frame->lock = nullptr;
  thread.topFrame = frame;
  return frame;
}

void lockMethod(Thread& thread, InterpretedFrame& frame) {
  Method& method = *frame.method;
  frame.lock = method.is(kStatic) ? method.holder->mirrorRoot : frame.locals[0].ref;
  if (tryEnterThin(thread, frame.lock)) return;
  frame.pc = method.decoded.load()->instructions.data();
  thread.javaStackTop = frame.sp = frame.operands();
  monitorEnter(thread, Handle(&frame.lock));
}

// clang-format off
#define DISPATCH()                                    \
  do {                                                \
    if constexpr (Counts) thread.counts.bytecodes++;  \
    if constexpr (Profiles) countsOf(thread, *frame->method).bytecodes++; \
    goto* kHandlers[pc->operation];                   \
  } while (false)
#define NEXT() do { pc++; DISPATCH(); } while (false)
#define SAVE() (frame->pc = pc, frame->sp = thread.javaStackTop = sp)
#define RESTORE() (pc = frame->pc, sp = frame->sp, locals = frame->locals)
#define THROW(thrown) do { SAVE(); static_cast<void>(thrown); goto unwind; } while (false)
#define SLOW_PATH(call) do { SAVE(); if (!(call).ok()) goto unwind; sp = frame->sp; NEXT(); } while (false)
#define PUSH(T, value) (*sp = slotOf<T>(value), sp += kSlots<T>)
#define POP(T) (sp -= kSlots<T>, get<T>(*sp))
#define NULL_CHECK(object) if ((object) == nullptr) [[unlikely]] goto nullPointer

// The barriers before an access of a T. `root` holds the object, which may move.
#define OPEN(root, offset, T, access, ifNoRoom)                                       \
  do {                                                                                \
    SAVE();                                                                           \
    offerToMove(thread);                                                              \
    Guard& guard = *runConfig().barriers.guard;                                       \
    if (!guard.open(thread, Handle(&(root)), offset, sizeof(T), Access::access, ifNoRoom)) goto unwind; \
  } while (false)
#define COUNT_ACCESS(root, T, access, counter)                                        \
  do {                                                                                \
    if constexpr (Counts) thread.counts.counter++;                                    \
    if constexpr (Counts) applyWatch(root, sizeof(T), Access::access);                \
  } while (false)
#define OBSERVE(object, offset, T, access, value)                                     \
  if (Profiles && thread.observer != nullptr)                                         \
    thread.observer->accessed(thread, object, offset, sizeof(T), Access::access, slotOf<T>(value))
// Both replace the operands from `base` up.
#define LOAD(T, base, root, offset)                                                   \
  do {                                                                                \
    if (Guards && !gc::isOpen(root, offset, sizeof(T), Access::Read)) [[unlikely]]    \
      OPEN(root, offset, T, Read, IfNoRoom::Throw);                                   \
    COUNT_ACCESS(root, T, Read, reads);                                               \
    T loaded = *(root)->at<T>(offset);                                                \
    OBSERVE(root, offset, T, Read, loaded);                                           \
    sp = (base);                                                                      \
    PUSH(T, loaded);                                                                  \
    NEXT();                                                                           \
  } while (false)
#define STORE(T, base, offset, value)                                                 \
  do {                                                                                \
    bool isDone = false;                                                              \
    if (Guards && !gc::isOpen((base)->ref, offset, sizeof(T), Access::Write)) [[unlikely]] { \
      isDone = tryStoreWithoutOwnership<T>((base)->ref, offset, value);               \
      if (!isDone) OPEN((base)->ref, offset, T, Write, IfNoRoom::Overdraw);           \
    }                                                                                 \
    COUNT_ACCESS((base)->ref, T, Write, writes);                                      \
    T* address = (base)->ref->at<T>(offset);                                          \
    if (!isDone) *address = (value);                                                  \
    OBSERVE((base)->ref, offset, T, Write, *address);                                 \
    if constexpr (MarksCards && std::is_pointer_v<T>) markCard(address);              \
    sp = (base);                                                                      \
    NEXT();                                                                           \
  } while (false)
#define ELEMENT(T, array)                                                             \
  NULL_CHECK((array)->ref);                                                           \
  auto index = static_cast<uint32_t>((array)[1].i);                                   \
  if (index >= static_cast<uint32_t>((array)->ref->length())) [[unlikely]]            \
    THROW(throwIndexOutOfBounds(thread, (array)[1].i, (array)->ref->length()));       \
  size_t offset = gc::kElementsOffset + index * sizeof(T)

#define GET_FIELD(name, T) name: NULL_CHECK(sp[-1].ref); LOAD(T, sp - 1, sp[-1].ref, pc->operand);
#define GET_STATIC(name, T) name: LOAD(T, sp, pc->field->holder->staticsRoot, pc->operand);
#define PUT_FIELD(name, T) name: { Slot* base = sp - kSlots<T> - 1; NULL_CHECK(base->ref); STORE(T, base, pc->operand, get<T>(base[1])); }
#define GET_ELEMENT(name, T) name: { Slot* base = sp - 2; ELEMENT(T, base); LOAD(T, base, base->ref, offset); }
#define PUT_ELEMENT(name, T) name: { Slot* base = sp - kSlots<T> - 2; ELEMENT(T, base); STORE(T, base, offset, get<T>(base[2])); }
#define UNARY(name, From, To, expression) name: { From a = POP(From); PUSH(To, static_cast<To>(expression)); NEXT(); }
#define MIXED(name, A, B, R, expression) name: { B b = POP(B); A a = POP(A); PUSH(R, expression); NEXT(); }
#define BINARY(name, T, expression) MIXED(name, T, T, T, expression)
#define DIVISION(name, T, expression)                                                 \
  name: {                                                                             \
    if (get<T>(sp[-kSlots<T>]) == 0) [[unlikely]] THROW(throwDivisionByZero(thread)); \
    T b = POP(T); T a = POP(T); PUSH(T, expression); NEXT();                          \
  }
#define JUMP(distance)                                                                \
  do {                                                                                \
    int32_t instructions = (distance);                                                \
    pc += instructions;                                                               \
    if (instructions <= 0 && --frame->method->decoded.load(std::memory_order_relaxed)->loopBudget < 0) [[unlikely]] goto hotLoop; \
    DISPATCH();                                                                       \
  } while (false)
#define BRANCH(name, operands, condition)                                             \
  name:                                                                               \
    sp -= (operands);                                                                 \
    if (condition) { pc->branch.taken++; JUMP(pc->operand); }                         \
    pc->branch.notTaken++;                                                            \
    NEXT();
#define RETURN(slots)                                                                 \
  do {                                                                                \
    if (frame->lock != nullptr && !tryExitMonitor(thread, frame->lock)) [[unlikely]]  \
      THROW(monitorExit(thread, Handle(&frame->lock)));                               \
    LEAVE(slots);                                                                     \
  } while (false)
#define LEAVE(slots)                                                                  \
  do {                                                                                \
    thread.topFrame = frame->caller;                                                  \
    if (frame->returnsToNative) return result;                                        \
    frame = static_cast<InterpretedFrame*>(frame->caller);                            \
    RESTORE();                                                                        \
    *sp = result;                                                                     \
    sp += (slots);                                                                    \
    NEXT();                                                                           \
  } while (false)

// Runs from the thread's newest frame until the frame that returns to native code is done.
template <bool Guards, bool MarksCards, bool Counts, bool Profiles = false>
Slot run(Thread& thread) {  // NOLINT(readability-function-size): one function, so that its state stays in registers.
  static const void* const kHandlers[] = {
#define OPERATION(name) &&name,
#define PLAIN(name) &&name,
#include "vm/interpreter/operations.def"
#undef PLAIN
#undef OPERATION
  };

  auto* frame = static_cast<InterpretedFrame*>(thread.topFrame);
  Instruction* pc = frame->pc;
  Slot* sp = frame->sp;
  Slot* locals = frame->locals;
  Method* callee = nullptr;
  Slot* arguments = nullptr;
  Slot result;
  if (thread.hasException()) goto unwind;
  DISPATCH();

push1: *sp++ = slotOf(pc->constant); NEXT();
push2: PUSH(int64_t, pc->constant); NEXT();
load1: *sp++ = locals[pc->operand]; NEXT();
load2: *sp = locals[pc->operand]; sp += 2; NEXT();
store1: locals[pc->operand] = *--sp; NEXT();
store2: sp -= 2; locals[pc->operand] = *sp; NEXT();
nop: NEXT();
pop: sp--; NEXT();
pop2: sp -= 2; NEXT();
dup: sp[0] = sp[-1]; sp++; NEXT();
dup_x1: sp[0] = sp[-1]; sp[-1] = sp[-2]; sp[-2] = sp[0]; sp++; NEXT();
dup_x2: sp[0] = sp[-1]; sp[-1] = sp[-2]; sp[-2] = sp[-3]; sp[-3] = sp[0]; sp++; NEXT();
dup2: sp[0] = sp[-2]; sp[1] = sp[-1]; sp += 2; NEXT();
dup2_x1: std::copy_backward(sp - 3, sp, sp + 2); std::copy_n(sp, 2, sp - 3); sp += 2; NEXT();
dup2_x2: std::copy_backward(sp - 4, sp, sp + 2); std::copy_n(sp, 2, sp - 4); sp += 2; NEXT();
swap: std::swap(sp[-1], sp[-2]); NEXT();
iinc: locals[pc->operand] = slotOf(add(locals[pc->operand].i, static_cast<int32_t>(pc->constant))); NEXT();

  BINARY(iadd, int32_t, add(a, b))            BINARY(ladd, int64_t, add(a, b))
  BINARY(isub, int32_t, subtract(a, b))       BINARY(lsub, int64_t, subtract(a, b))
  BINARY(imul, int32_t, multiply(a, b))       BINARY(lmul, int64_t, multiply(a, b))
  DIVISION(idiv, int32_t, divide(a, b))       DIVISION(ldiv, int64_t, divide(a, b))
  DIVISION(irem, int32_t, arithmetic::remainder(a, b))
  DIVISION(lrem, int64_t, arithmetic::remainder(a, b))
  BINARY(iand, int32_t, a & b)                BINARY(land, int64_t, a & b)
  BINARY(ior, int32_t, a | b)                 BINARY(lor, int64_t, a | b)
  BINARY(ixor, int32_t, a ^ b)                BINARY(lxor, int64_t, a ^ b)
  BINARY(ishl, int32_t, shiftLeft(a, b))      MIXED(lshl, int64_t, int32_t, int64_t, shiftLeft(a, b))
  BINARY(ishr, int32_t, shiftRight(a, b))     MIXED(lshr, int64_t, int32_t, int64_t, shiftRight(a, b))
  BINARY(iushr, int32_t, shiftRightUnsigned(a, b))
  MIXED(lushr, int64_t, int32_t, int64_t, shiftRightUnsigned(a, b))
  BINARY(fadd, float, a + b)                  BINARY(dadd, double, a + b)
  BINARY(fsub, float, a - b)                  BINARY(dsub, double, a - b)
  BINARY(fmul, float, a * b)                  BINARY(dmul, double, a * b)
  BINARY(fdiv, float, a / b)                  BINARY(ddiv, double, a / b)
  BINARY(frem, float, std::fmod(a, b))        BINARY(drem, double, std::fmod(a, b))
  UNARY(ineg, int32_t, int32_t, subtract(0, a))
  UNARY(lneg, int64_t, int64_t, subtract<int64_t>(0, a))
  UNARY(fneg, float, float, -a)               UNARY(dneg, double, double, -a)
  UNARY(i2l, int32_t, int64_t, a)             UNARY(l2i, int64_t, int32_t, a)
  UNARY(i2f, int32_t, float, a)               UNARY(l2f, int64_t, float, a)
  UNARY(i2d, int32_t, double, a)              UNARY(l2d, int64_t, double, a)
  UNARY(f2i, float, int32_t, truncate<int32_t>(a))
  UNARY(f2l, float, int64_t, truncate<int64_t>(a))
  UNARY(d2i, double, int32_t, truncate<int32_t>(a))
  UNARY(d2l, double, int64_t, truncate<int64_t>(a))
  UNARY(f2d, float, double, a)                UNARY(d2f, double, float, a)
  UNARY(i2b, int32_t, int8_t, a)              UNARY(i2c, int32_t, uint16_t, a)
  UNARY(i2s, int32_t, int16_t, a)
  MIXED(lcmp, int64_t, int64_t, int32_t, compare(a, b))
  MIXED(fcmpl, float, float, int32_t, compare(a, b, -1))
  MIXED(fcmpg, float, float, int32_t, compare(a, b, 1))
  MIXED(dcmpl, double, double, int32_t, compare(a, b, -1))
  MIXED(dcmpg, double, double, int32_t, compare(a, b, 1))

  BRANCH(ifeq, 1, sp[0].i == 0)               BRANCH(if_icmpeq, 2, sp[0].i == sp[1].i)
  BRANCH(ifne, 1, sp[0].i != 0)               BRANCH(if_icmpne, 2, sp[0].i != sp[1].i)
  BRANCH(iflt, 1, sp[0].i < 0)                BRANCH(if_icmplt, 2, sp[0].i < sp[1].i)
  BRANCH(ifge, 1, sp[0].i >= 0)               BRANCH(if_icmpge, 2, sp[0].i >= sp[1].i)
  BRANCH(ifgt, 1, sp[0].i > 0)                BRANCH(if_icmpgt, 2, sp[0].i > sp[1].i)
  BRANCH(ifle, 1, sp[0].i <= 0)               BRANCH(if_icmple, 2, sp[0].i <= sp[1].i)
  BRANCH(ifnull, 1, sp[0].ref == nullptr)     BRANCH(if_acmpeq, 2, sp[0].ref == sp[1].ref)
  BRANCH(ifnonnull, 1, sp[0].ref != nullptr)  BRANCH(if_acmpne, 2, sp[0].ref != sp[1].ref)

  GET_ELEMENT(baload, int8_t)                 GET_FIELD(getByte, int8_t)
  GET_ELEMENT(caload, uint16_t)               GET_FIELD(getChar, uint16_t)
  GET_ELEMENT(saload, int16_t)                GET_FIELD(getShort, int16_t)
  GET_ELEMENT(iaload, int32_t)                GET_FIELD(getInt, int32_t)
  GET_ELEMENT(laload, int64_t)                GET_FIELD(getLong, int64_t)
  GET_ELEMENT(aaload, Object*)                GET_FIELD(getReference, Object*)
  PUT_ELEMENT(sastore, int16_t)               PUT_FIELD(putShort, int16_t)
  PUT_ELEMENT(iastore, int32_t)               PUT_FIELD(putInt, int32_t)
  PUT_ELEMENT(lastore, int64_t)               PUT_FIELD(putLong, int64_t)
  GET_STATIC(getStaticInt, int32_t)           PUT_FIELD(putReference, Object*)
  GET_STATIC(getStaticLong, int64_t)          GET_STATIC(getStaticReference, Object*)
putByte:
  NULL_CHECK(sp[-2].ref);
  STORE(int8_t, sp - 2, pc->operand, static_cast<int8_t>(narrow(sp[-1].i, pc->field->type)));
  // clang-format on

bastore: {
  ELEMENT(int8_t, sp - 3);
  STORE(int8_t, sp - 3, offset, static_cast<int8_t>(narrow(sp[-1].i, classOf(sp[-3].ref).component->basicType)));
}
aastore: {
  ELEMENT(Object*, sp - 3);
  if (sp[-1].ref != nullptr && !Hub::of(sp[-1].ref).isSubtypeOf(Hub::at(Hub::of(sp[-3].ref).elementClassWord))) {
    THROW(throwArrayStore(thread, classOf(sp[-1].ref)));
  }
  STORE(Object*, sp - 3, offset, sp[-1].ref);
}
accessField:
  SAVE();
  offerToMove(thread);
  SLOW_PATH(vm::accessField(thread, *frame));
arraylength:
  NULL_CHECK(sp[-1].ref);
  sp[-1] = slotOf(sp[-1].ref->length());
  NEXT();

link: {
  SAVE();
  Result<Operation> operation = quicken(thread, *frame->method, *pc);
  if (!operation.ok()) goto unwind;
  goto* kHandlers[static_cast<size_t>(operation.value())];
}
pushRoot:
  PUSH(Object*, *pc->root);
  NEXT();
pushUnboxed:
  SLOW_PATH(pushUnboxedConstant(thread, *frame));
newObject:
  if (Address memory = allocateFromBuffer(thread, pc->type->hub->instanceBytes)) [[likely]] {
    PUSH(Object*, Object::format(memory, *pc->type->hub));
    NEXT();
  }
newObjectSlowly:
  SLOW_PATH(pushNewObject(thread, *frame));
newArray:
  // A negative length makes a size that no buffer has.
  if (Address memory =
          allocateFromBuffer(thread, gc::arrayBytes(pc->type->hub->elementShift, static_cast<uint32_t>(sp[-1].i)))) {
    sp[-1].ref = Object::formatArray(memory, *pc->type->hub, sp[-1].i);
    NEXT();
  }
newArraySlowly:
  SLOW_PATH(pushNewArray(thread, *frame, 1));
newMultiArray:
  SLOW_PATH(pushNewArray(thread, *frame, pc->operand));
checkCast:
  if (sp[-1].ref != nullptr && !Hub::of(sp[-1].ref).isSubtypeOf(*pc->type->hub)) [[unlikely]] {
    THROW(throwClassCast(thread, classOf(sp[-1].ref), *pc->type));
  }
  NEXT();
instanceOf:
  sp[-1] = slotOf<int32_t>(sp[-1].ref != nullptr && Hub::of(sp[-1].ref).isSubtypeOf(*pc->type->hub) ? 1 : 0);
  NEXT();
monitorenter:
  NULL_CHECK(sp[-1].ref);
  if (!tryEnterThin(thread, sp[-1].ref)) {
    SAVE();
    offerToMove(thread);
    monitorEnter(thread, Handle(&sp[-1].ref));
  }
  sp--;
  NEXT();
monitorexit:
  NULL_CHECK(sp[-1].ref);
  if (!tryExitThin(thread, sp[-1].ref)) {
    SAVE();
    if (!monitorExit(thread, Handle(&sp[-1].ref)).ok()) goto unwind;
  }
  sp--;
  NEXT();
enterNoted:
  NULL_CHECK(sp[-1].ref);
  SLOW_PATH(enterNotedMonitor(thread, *frame));
exitNoted:
  NULL_CHECK(sp[-1].ref);
  SLOW_PATH(exitNotedMonitor(thread, *frame));
returnChecked:
  SAVE();
  if (!checkNoNotedMonitors(thread, *frame).ok()) goto unwind;
  goto* kHandlers[pc->constant];

goto_:
  JUMP(pc->operand);
jsr:
  PUSH(int32_t, pc[1].bci);
  pc += pc->operand;
  DISPATCH();
ret:
  JUMP(static_cast<int32_t>(&frame->method->decoded.load()->at(locals[pc->operand].i) - pc));
tableswitch: {
  auto index = static_cast<uint32_t>(subtract(POP(int32_t), pc->cases[0].key));
  SwitchCase& chosen = pc->cases[std::min(index, static_cast<uint32_t>(pc->operand))];
  chosen.count++;
  JUMP(chosen.distance);
}
lookupswitch: {
  int32_t key = POP(int32_t);
  SwitchCase* fallback = pc->cases + pc->operand;
  SwitchCase* chosen = std::ranges::lower_bound(pc->cases, fallback, key, {}, &SwitchCase::key);
  if (chosen->key != key) chosen = fallback;
  chosen->count++;
  JUMP(chosen->distance);
}
hotLoop:
  SAVE();
  thread.poll();
  offerToMove(thread);
  if (Profiles && thread.observer != nullptr) {
    frame->method->decoded.load()->loopBudget = DecodedCode::kLoopBudget;
    thread.observer->loops(thread);
  } else if (CompiledCode* code = reportLoop(thread, *frame->method, pc->bci)) {
    thread.topFrame = frame->caller;
    result = enterCompiledLoop(thread, *code, *frame);
    if (thread.hasException()) goto unwindIntoCaller;
    int slots = slotCount(frame->method->returnType);
    LEAVE(slots);
  }
  DISPATCH();

callAdapter:
  arguments = sp - pc->operand;
  PUSH(Object*, *pc->call->appendix);
  callee = pc->call->method;
  goto call;
callStatic:
  arguments = sp - pc->operand;
  callee = pc->call->method;
  goto call;
callDirect:
  arguments = sp - pc->operand;
  NULL_CHECK(arguments->ref);
  callee = pc->call->method;
  goto call;
callVirtual:
  arguments = sp - pc->operand;
  NULL_CHECK(arguments->ref);
  pc->call->recordReceiver(arguments->ref->classWord());
  callee = Hub::of(arguments->ref).vtable()[pc->call->method->dispatchIndex];
  goto call;
callInterface: {
  arguments = sp - pc->operand;
  NULL_CHECK(arguments->ref);
  pc->call->recordReceiver(arguments->ref->classWord());
  const Hub& receiver = Hub::of(arguments->ref);
  const Class* interface = pc->call->receiverInterface;
  if (interface != nullptr && receiver.findSecondary(*interface->hub) == nullptr) [[unlikely]] {
    THROW(throwNotImplemented(thread, *receiver.type, *interface));
  }
  callee = selectMethod(receiver, *pc->call->method);
}
call:
  frame->pc = pc;
  frame->sp = arguments;
  if (DecodedCode* code = callee->interpreterEntry.load(std::memory_order_acquire);
      code != nullptr && code->callBudget > 0 && arguments + code->frameSlots < thread.javaStackLimit) [[likely]] {
    code->callBudget--;
    if constexpr (Profiles) countsOf(thread, *callee).calls++;
    frame = pushFrame(thread, frame, *callee, *code, arguments);
    pc = code->instructions.data();
    sp = frame->operands();
    locals = arguments;
    if (callee->is(kSynchronized)) [[unlikely]] {
      lockMethod(thread, *frame);
    }
    DISPATCH();
  }
  thread.javaStackTop = sp;
  result = invoke(thread, *callee, arguments);
  if (thread.hasException()) goto unwind;
  sp = arguments;
  *sp = result;
  sp += slotCount(callee->returnType);
  NEXT();

returnConstructed:
  if (classOf(locals[0].ref).hasFinalizer) [[unlikely]] {
    SAVE();
    if (!registerReceiversFinalizer(thread, *frame).ok()) goto unwind;
  }
return0:
  RETURN(0);
returnNarrowed:
  sp[-1] = slotOf(narrow(sp[-1].i, frame->method->returnType));
return1:
  result = sp[-1];
  RETURN(1);
return2:
  result = sp[-2];
  RETURN(2);

nullPointer:
  THROW(throwNullPointer(thread));
athrow:
  NULL_CHECK(sp[-1].ref);
  SAVE();
  thread.pendingException = sp[-1].ref;
unwind:
  if (catchException(thread, *frame)) {
    RESTORE();
    DISPATCH();
  }
unwindIntoCaller:
  thread.topFrame = frame->caller;
  if (frame->returnsToNative) return {};
  frame = static_cast<InterpretedFrame*>(frame->caller);
  goto unwind;
}

Slot runWithBarriers(Thread& thread) {
  const Barriers& barriers = runConfig().barriers;
  if (runConfig().isProfiling) {
    return (barriers.marksCards ? run<false, true, true, true> : run<false, false, true, true>)(thread);
  }
  static constexpr std::array kLoops{run<false, false, false>, run<true, false, false>, run<false, true, false>,
                                     run<true, true, false>,   run<false, false, true>, run<true, false, true>,
                                     run<false, true, true>,   run<true, true, true>};
  return kLoops[(barriers.guard != nullptr ? 1 : 0) | (barriers.marksCards ? 2 : 0) | (barriers.counts ? 4 : 0)](
      thread);
}

class Interpreter final : public Executor {
 public:
  Result<void> prepare(Thread& thread, Method& method) override { return decodeMethod(thread, method); }

  Slot execute(Thread& thread, Method& method, Slot* arguments) override {
    DecodedCode& code = *method.decoded;
    InterpretedFrame& frame = *pushFrame(thread, thread.topFrame, method, code, arguments);
    if (runConfig().isProfiling) countsOf(thread, method).calls++;
    frame.returnsToNative = true;
    frame.pc = code.instructions.data();
    frame.sp = frame.operands();
    if (method.is(kSynchronized)) lockMethod(thread, frame);
    return runWithBarriers(thread);
  }

  Slot resume(Thread& thread) override { return runWithBarriers(thread); }
};

}  // namespace

Executor& interpreter() {
  static Interpreter instance;
  return instance;
}

}  // namespace ferry::vm
