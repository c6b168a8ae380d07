// What the slots' client needs of a running VM: threads that nothing stops, and no clocks.
#include "hwbridge/clock/clock.h"

namespace ferry::vm {

Thread::Thread(uint32_t id, size_t stackBytes) : stackBytes(stackBytes), id_(id), javaStack_(stackBytes) {}
Thread& Thread::attach(size_t stackBytes) { return *new Thread(1, stackBytes); }
void Thread::detach() { delete this; }
void Thread::block() { blocked_ = 1; }
void Thread::unblock() { blocked_ = 0; }

}  // namespace ferry::vm

namespace ferry::hwbridge {

const Profile& profile() {
  static const Profile kProfile;
  return kProfile;
}

double modelledSeconds(const vm::Thread& /*thread*/) { return 0; }
void spend(Activity /*activity*/, double /*seconds*/) {}
void advanceTo(const vm::Thread& /*thread*/, double /*seconds*/) {}
bool hasClock() { return true; }

}  // namespace ferry::hwbridge
