// The two things that ferry.Channel asks of every Ferry. A cluster binds the rest, and a `begin` of its own.
#include "stdlib/native/misc/misc.h"
#include "vm/api/channel_events.h"
#include "vm/support/stats.h"

namespace ferry::stdlib {
namespace {

// Returns whether there is a cluster.
bool begin(vm::Thread& /*thread*/) {
  vm::enableSection("channels");
  return false;
}

void note(int32_t event, int64_t address) { vm::noteChannelEvent(static_cast<vm::ChannelEvent>(event), address, 0); }

}  // namespace

void bindChannels(vm::NativeRegistry& natives) {
  natives.bind<&begin>("ferry/Exchange", "begin", "()Z", vm::Site::Node0);
  natives.bindLeaf<&note>("ferry/LocalExchange", "note", "(IJ)V", vm::Site::Local);
}

}  // namespace ferry::stdlib
