#include "vm/code/frame_rebuilder.h"

#include <algorithm>
#include <cstring>

#include "vm/bytecode/monitor_balance.h"
#include "vm/calls/decoded_code.h"
#include "vm/heap/allocation.h"
#include "vm/heap/heap_access.h"
#include "vm/loading/box_cache.h"
#include "vm/threads/monitors.h"

namespace ferry::vm {

InterpretedFrame& pushEmptyFrame(Thread& thread, Slot* locals, Method& method, uint32_t bci, size_t stackDepth) {
  DecodedCode& code = *method.decoded;
  std::fill_n(locals, code.frameSlots, Slot{});
  auto& frame = *reinterpret_cast<InterpretedFrame*>(locals + code.maxLocals);
  frame.caller = std::exchange(thread.topFrame, &frame);
  frame.kind = FrameKind::Interpreted;
  frame.method = &method;
  frame.locals = locals;
  frame.pc = &code.at(bci);
  frame.sp = frame.operands() + stackDepth;
  return frame;
}

void completeInstruction(InterpretedFrame& frame, BasicType resultType, Slot result) {
  *frame.sp = result;
  frame.sp += slotCount(resultType);
  frame.pc++;
}

Result<void> FrameRebuilder::allocateEliminatedObjects() {
  std::vector<bool> isNew;
  for (const EliminatedObject& object : state_.eliminated) {
    Handle made = object.isBox ? findCachedBox(object) : Handle();
    isNew.push_back(!made);
    objects_.push_back(made ? made : FERRY_TRY(allocate(object)));
  }
  gc::Counts counted = thread_.counts;
  for (size_t index = 0; index < objects_.size(); index++) {
    const EliminatedObject& object = state_.eliminated[index];
    if (!isNew[index]) continue;
    for (const StateValue& field : object.fields) {
      heap::storeSlot(thread_, objects_[index], field.destination, field.type, read(field));
    }
    for (uint32_t depth = 0; depth < object.lockDepth; depth++) monitorEnter(thread_, objects_[index]);
  }
  thread_.counts = counted;
  return {};
}

InterpretedFrame& FrameRebuilder::pushFrames() {
  Slot* locals = thread_.javaStackTop;
  for (const Scope& scope : state_.scopes) {
    InterpretedFrame& frame = pushEmptyFrame(thread_, locals, *scope.method, scope.bci, scope.stackDepth);
    frame.returnsToNative = &scope == &state_.scopes.front();
    for (const StateValue& value : scope.values) locals[value.destination] = read(value);
    if (scope.skippedLock) skippedLocks_.push_back(thread_.root(frame.lock));
    locals = frame.sp;
  }
  return static_cast<InterpretedFrame&>(*thread_.topFrame);
}

void FrameRebuilder::leaveMonitors(bool completes) {
  for (const Scope& scope : state_.scopes) {
    const Method& method = *scope.method;
    bool isPast = completes && &scope == &state_.scopes.back();
    uint32_t bci = isPast ? decodeBytecode(method.code().bytecode, scope.bci).nextBci : scope.bci;
    std::vector<std::vector<uint32_t>> monitors = localsOfHeldMonitors(method.holder->pool(), method.code(), bci);
    if (!scope.skippedLock) monitors.push_back({Scope::lockSlot(method)});
    for (const std::vector<uint32_t>& slots : monitors) {
      auto lock = std::ranges::find_first_of(scope.values, slots, {}, &StateValue::destination);
      // An object that was never made was never locked.
      if (lock == scope.values.end() || lock->source == StateValue::Source::Eliminated) continue;
      tryExitMonitor(thread_, read(*lock).ref);
    }
  }
}

// The likeliest cause of a deoptimisation with a full heap is the OutOfMemoryError itself, which the frame's `finally`
// blocks must still see.
Result<Handle> FrameRebuilder::allocate(const EliminatedObject& object) {
  Class& type = *object.hub->type;
  thread_.mayOverdraw = true;
  Result<Handle> made =
      type.isArray() ? newArray(thread_, type, object.length) : allocateInstance(thread_, *object.hub);
  thread_.mayOverdraw = false;
  return made;
}

Handle FrameRebuilder::findCachedBox(const EliminatedObject& box) {
  const StateValue& field = box.fields[0];
  int64_t value = field.type == BasicType::Int ? read(field).i : read(field).l;
  const Field& cache = *findBoxCache(*box.hub->type);
  Handle boxes = heap::load<Handle>(thread_, cache.holder->statics(), cache.offset);
  bool isCached = value >= kLowestCachedBox && value < kLowestCachedBox + heap::length(boxes);
  return isCached ? heap::loadElement<Handle>(thread_, boxes, value - kLowestCachedBox) : Handle();
}

Slot FrameRebuilder::read(const StateValue& value) const {
  switch (value.source) {
    case StateValue::Source::Constant: return {.bits = value.payload};
    case StateValue::Source::Root: return {.ref = *pointerAt<Object*>(value.payload)};
    case StateValue::Source::Eliminated: return {.ref = objects_[value.payload].get()};
    case StateValue::Source::Machine: break;
  }
  const MachineLocation& location = state_.locations[value.payload];
  if (location.base == MachineLocation::Base::Constant) return {.l = location.offset};
  Slot slot;
  std::memcpy(&slot.bits, pointerAt<void>(location.addressIn(frame_.link)), location.bytes);
  return slot;
}

}  // namespace ferry::vm
