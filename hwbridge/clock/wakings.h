// The modelled time at which a thread last woke others through an object: a monitor, or a Thread. Whoever waited
// there cannot go on earlier. In a cluster the master keeps these times for the shared objects.
#pragma once

#include "gc/object/side_record.h"
#include "vm/threads/thread.h"

namespace ferry::hwbridge {

enum class Waking : bool { Signal, ThreadEnds };

// Never collects.
void noteWaking(vm::Thread& thread, vm::Object* object, Waking waking);
// Zero if there has been none.
double lastWakingThrough(vm::Thread& thread, vm::Handle object);
// Joining a thread that has ended does not wait. It only looks at the Thread.
void noteLookAt(gc::SideRecord& record);

}  // namespace ferry::hwbridge
