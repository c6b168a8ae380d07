#include "jit/runtime/runtime_calls.h"

#include "vm/runtime/allocation.h"
#include "vm/runtime/class_loading.h"
#include "vm/runtime/compile_broker.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/heap_access.h"
#include "vm/runtime/monitors.h"

namespace ferry::jit::runtime {
namespace {

using vm::Handle;
using vm::HandleScope;
using vm::Hub;

// If an exception is pending, the stub unwinds and the result goes unused.
Object* raw(const vm::Result<Handle>& result) { return result.value().get(); }

template <typename Outcome>
void leavePending(Outcome /*outcome*/) {}

// A hoisted range may cover accesses that never happen, or that would be out of bounds.
void clamp(const Object* object, int64_t& begin, int64_t& end) {
  begin = std::max<int64_t>(begin, 0);
  end = std::min(end, static_cast<int64_t>(object->sizeBytes()));
}

}  // namespace

void poll(Thread& thread) { thread.poll(); }

void pollAndCount(Thread& thread, vm::Method& method, int32_t bci) {
  thread.poll();
  if (vm::reportQuickLoop(thread, method, bci >= 0 ? std::optional<uint32_t>(bci) : std::nullopt)) {
    vm::divertReturn(thread, static_cast<vm::CompiledFrames&>(*thread.topFrame).link);
  }
}

void initializeClass(Thread& thread, Class& type) { leavePending(vm::initialize(thread, type)); }

Object* allocateInstance(Thread& thread, Class& type) {
  HandleScope scope(thread);
  return raw(vm::allocateInstance(thread, *type.hub));
}

Object* newInstance(Thread& thread, Class& type) {
  HandleScope scope(thread);
  return raw(vm::newInstance(thread, type));
}

Object* newArray(Thread& thread, Class& type, int32_t length) {
  HandleScope scope(thread);
  return raw(vm::newArray(thread, type, length));
}

Object* newMultiArray(Thread& thread, Class& type, Object* lengths) {
  HandleScope scope(thread);
  // The array of lengths is the compiler's invention, and must not show in the counts.
  gc::Counts counted = thread.counts;
  std::vector<int32_t> values = vm::heap::readArray<int32_t>(thread, thread.root(lengths));
  thread.counts = counted;
  return raw(vm::newMultiArray(thread, type, values));
}

Object* cloneObject(Thread& thread, Object* object) {
  HandleScope scope(thread);
  return raw(vm::cloneObject(thread, thread.root(object)));
}

void copyArray(Thread& thread, Object* from, int32_t fromIndex, Object* to, int32_t toIndex, int32_t length) {
  HandleScope scope(thread);
  leavePending(vm::copyArray(thread, thread.root(from), fromIndex, thread.root(to), toIndex, length));
}

void monitorEnter(Thread& thread, Object* object) {
  HandleScope scope(thread);
  vm::monitorEnter(thread, thread.root(object));
}

vm::CallLink* linkCallSite(Thread& thread, vm::Method& method, vm::Instruction& instruction) {
  leavePending(vm::linkInstruction(thread, method, instruction));
  return instruction.call;
}

void openRange(Thread& thread, Object* object, int64_t begin, int64_t end, gc::Access access) {
  HandleScope scope(thread);
  Handle handle = thread.root(object);
  // Fetching a whole array for a few accesses to it could cost more than it saves.
  if (end == INT64_MAX && object->sizeBytes() > gc::kChunkBytes) return;
  clamp(object, begin, end);
  if (begin >= end) return;
  // One access may lie across two chunks, and then needs both at once.
  if (end - begin <= int64_t{sizeof(vm::Slot)}) return vm::heap::applyGuard(thread, handle, begin, end - begin, access);
  vm::barriers.guard->prefetch(object, begin, end - begin, access);
  for (int64_t next = 0; begin < end; begin = next) {
    next = std::min<int64_t>(alignDown(begin, gc::kChunkBytes) + gc::kChunkBytes, end);
    vm::heap::applyGuard(thread, handle, begin, next - begin, access);
  }
}

void throwObject(Thread& thread, Object* exception) { thread.pendingException = exception; }

void throwNullPointer(Thread& thread) { leavePending(vm::throwNullPointer(thread)); }

void throwDivisionByZero(Thread& thread) { leavePending(vm::throwDivisionByZero(thread)); }

void throwIndexOutOfBounds(Thread& thread, int32_t index, int32_t length) {
  leavePending(vm::throwIndexOutOfBounds(thread, index, length));
}

void throwClassCast(Thread& thread, Object* object, Class& wanted) {
  leavePending(vm::throwClassCast(thread, vm::classOf(object), wanted));
}

void throwArrayStore(Thread& thread, Object* value) { leavePending(vm::throwArrayStore(thread, vm::classOf(value))); }

void throwNotImplemented(Thread& thread, Object* receiver, Class& interface) {
  leavePending(vm::throwNotImplemented(thread, vm::classOf(receiver), interface));
}

int32_t monitorExit(Object* object) { return vm::tryExitMonitor(*Thread::current(), object) ? 1 : 0; }

int32_t identityHash(Object* object) { return vm::identityHash(*Thread::current(), Handle(&object)); }

int32_t isOpen(Object* object, int64_t begin, int64_t end, gc::Access access) {
  clamp(object, begin, end);
  return begin >= end || gc::isOpen(object, begin, end - begin, access) ? 1 : 0;
}

int32_t isSubtype(uint32_t classWord, uint32_t superClassWord) {
  return Hub::at(classWord).isSubtypeOf(Hub::at(superClassWord)) ? 1 : 0;
}

int32_t isSubtypeArray(uint32_t classWord, uint32_t superClassWord) {
  return Hub::at(superClassWord).shape == gc::Shape::ReferenceArray ? isSubtype(classWord, superClassWord) : 0;
}

int32_t isInstance(uint32_t classId, Object* object) {
  return Class::byId(classId).isInstance(Handle(&object)) ? 1 : 0;
}

int32_t isAssignableFrom(uint32_t classId, uint32_t otherClassId) {
  return Class::byId(otherClassId).isSubtypeOf(Class::byId(classId)) ? 1 : 0;
}

int32_t isArrayClass(uint32_t classId) { return Class::byId(classId).isArray() ? 1 : 0; }

int32_t isPrimitiveClass(uint32_t classId) { return Class::byId(classId).isPrimitive() ? 1 : 0; }

Object* appendixOf(const vm::CallLink& link) { return Handle(link.appendix).get(); }

}  // namespace ferry::jit::runtime
