#include "vm/interpreter/entered_monitors.h"

#include "vm/calls/exceptions.h"
#include "vm/heap/collection.h"
#include "vm/threads/monitors.h"

namespace ferry::vm {
namespace {

struct Note {
  const InterpretedFrame* frame;
  Object** root;
};

// Those of the newest frame come last.
thread_local std::vector<Note> notes;

bool holdsAny(const InterpretedFrame& frame) { return !notes.empty() && notes.back().frame == &frame; }

// A note cannot be lifted with its frame, so it pins the thread.
void addNote(Thread& thread, const InterpretedFrame& frame, Handle object) {
  notes.push_back({&frame, newGlobalRoot(object.get())});
  thread.pins++;
}

void dropNote(Thread& thread, size_t index) {
  releaseGlobalRoot(notes[index].root);
  notes.erase(notes.begin() + static_cast<ptrdiff_t>(index));
  thread.pins--;
}

Thrown throwUnbalanced(Thread& thread) { return throwNew(thread, "java/lang/IllegalMonitorStateException"); }

}  // namespace

Result<void> enterNotedMonitor(Thread& thread, InterpretedFrame& frame) {
  Handle object(&frame.sp[-1].ref);
  bool retakesOwnMonitor = object.get() == frame.lock && !holdsMonitor(thread, object);
  monitorEnter(thread, object);
  if (!retakesOwnMonitor) addNote(thread, frame, object);
  frame.sp--;
  return {};
}

Result<void> exitNotedMonitor(Thread& thread, InterpretedFrame& frame) {
  Handle object(&(--frame.sp)->ref);
  for (size_t index = notes.size(); index-- > 0 && notes[index].frame == &frame;) {
    if (*notes[index].root != object.get()) continue;
    dropNote(thread, index);
    return monitorExit(thread, object);
  }
  // A synchronized method may leave its own monitor, but must enter it again before it returns.
  if (object.get() != frame.lock) return throwUnbalanced(thread);
  return monitorExit(thread, object);
}

Result<void> checkNoNotedMonitors(Thread& thread, InterpretedFrame& frame) {
  if (holdsAny(frame)) return throwUnbalanced(thread);
  return {};
}

void releaseNotedMonitors(Thread& thread, InterpretedFrame& frame) {
  if (!holdsAny(frame)) return;
  while (holdsAny(frame)) {
    tryExitMonitor(thread, *notes.back().root);
    dropNote(thread, notes.size() - 1);
  }
  thread.pendingException = nullptr;
  static_cast<void>(throwUnbalanced(thread));
}

}  // namespace ferry::vm
