#include "vm/native/jni_env.h"

#include <algorithm>
#include <bit>

#include "vm/loading/class_loading.h"
#include "vm/native/jni_functions.h"

namespace ferry::vm {
namespace {

JNINativeInterface_ makeFunctionTable() {
  JNINativeInterface_ table{};
  addReferenceFunctions(table);
  addClassFunctions(table);
  addMemberFunctions(table);
  addStringFunctions(table);
  addArrayFunctions(table);
  addCriticalFunctions(table);
  addInvocationFunctions(table);

  constexpr int kReservedEntries = 4;
  auto entries = std::bit_cast<std::array<Address, sizeof table / sizeof(Address)>>(table);
  FERRY_ASSERT(std::ranges::count(entries, Address{0}) == kReservedEntries);
  return table;
}

}  // namespace

JniEnv::JniEnv(Thread& owner) : JNIEnv{}, thread(owner) {
  static const JNINativeInterface_ table = makeFunctionTable();
  functions = &table;
  pushFrame(FrameOwner::Vm);
}

JniEnv& JniEnv::of(Thread& thread) {
  if (thread.jniState == nullptr) thread.jniState = std::make_shared<JniEnv>(thread);
  return *static_cast<JniEnv*>(thread.jniState.get());
}

jobject JniEnv::newLocal(Object* object) {
  if (object == nullptr) return nullptr;
  if (freeSlots_.size() == frames_.back().firstFreeSlot) return JniEntry::referenceTo(thread.root(object).root());
  Object** slot = freeSlots_.back();
  freeSlots_.pop_back();
  *slot = object;
  return JniEntry::referenceTo(slot);
}

void JniEnv::deleteLocal(jobject reference) {
  Object** slot = JniEntry::rootOf(reference);
  auto liesIn = [&](const LocalFrame& frame) { return thread.handles.wasPushedSince(frame.firstSlot, slot); };
  // Arguments lie outside the handle stack, and stay until the method returns.
  auto outermost = std::ranges::find(frames_.rbegin(), frames_.rend(), FrameOwner::Vm, &LocalFrame::owner);
  if (!liesIn(*outermost) || *slot == nullptr) return;
  *slot = nullptr;
  if (liesIn(frames_.back())) freeSlots_.push_back(slot);
}

void JniEnv::popFrame() {
  thread.handles.popTo(frames_.back().firstSlot);
  freeSlots_.resize(frames_.back().firstFreeSlot);
  frames_.pop_back();
}

Class& JniEntry::type(jclass mirror) { return classFromMirror(thread, handle(mirror)); }

}  // namespace ferry::vm
