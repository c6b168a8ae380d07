#include "hwbridge/clock/wakings.h"

#include "hwbridge/clock/clock.h"
#include "vm/calls/known.h"
#include "vm/remote/remote_call.h"

namespace ferry::hwbridge {
namespace {

constinit vm::KnownClass threadClass{"java/lang/Thread"};

void record(vm::Thread& /*thread*/, vm::Handle object, Waking waking, double seconds) {
  gc::Details& details = gc::ensureSideRecord(object.get()).details();
  details.signalledAtSeconds = std::max(details.signalledAtSeconds.load(), seconds);
  if (waking == Waking::ThreadEnds) details.isEndedThread = true;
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
  double here = known->details().signalledAtSeconds;
  if (!vm::isWorker() || !gc::isShared(object.get())) return here;
  return std::max(here, vm::callOnMaster<&lastWakingThrough>(thread, object));
}

void noteLookAt(gc::SideRecord& record) {
  if (record.details().isEndedThread) advanceTo(*vm::Thread::current(), record.details().signalledAtSeconds);
}

}  // namespace ferry::hwbridge
