#include "hwbridge/clock/wakings.h"

#include "gc/object/side_table.h"
#include "hwbridge/clock/clock.h"
#include "vm/calls/known.h"
#include "vm/remote/remote_call.h"

namespace ferry::hwbridge {
namespace {

constinit vm::KnownClass threadClass{"java/lang/Thread"};

struct LastWaking {
  std::atomic<double> seconds = 0;
  std::atomic<bool> isEndOfThread = false;
};

constinit gc::SideTable<LastWaking> lastWakings;

void record(vm::Thread& /*thread*/, vm::Handle object, Waking waking, double seconds) {
  LastWaking& last = lastWakings[gc::ensureSideRecord(object.get())];
  last.seconds = std::max(last.seconds.load(), seconds);
  if (waking == Waking::ThreadEnds) last.isEndOfThread = true;
}

}  // namespace

void noteWaking(vm::Thread& thread, vm::Object* object, Waking waking) {
  vm::Handle handle(&object);
  record(thread, handle, waking, modelledSeconds(thread));
  // A Thread that is being started is shared a moment later.
  if (vm::isWorker() && (gc::isShared(object) || threadClass.isSupertypeOf(vm::classOf(object)))) {
    vm::tellMaster<&record>(thread, handle, waking, modelledSeconds(thread));
  }
}

double lastWakingThrough(vm::Thread& thread, vm::Handle object) {
  gc::SideRecord* known = gc::findSideRecord(object.get());
  if (known == nullptr) return 0;
  double here = lastWakings[*known].seconds;
  if (!vm::isWorker() || !gc::isShared(object.get())) return here;
  return std::max(here, vm::callOnMaster<&lastWakingThrough>(thread, object));
}

void noteLookAt(gc::SideRecord& record) {
  const LastWaking& last = lastWakings[record];
  if (last.isEndOfThread) advanceTo(*vm::Thread::current(), last.seconds);
}

}  // namespace ferry::hwbridge
