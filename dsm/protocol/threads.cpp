#include "dsm/protocol/threads.h"

namespace ferry::dsm {

void Threads::on(const SignalRequest& request) {
  require(context_.isDirectoryOf(request.thread));
  Place* place = places_.find(request.thread);
  if (place == nullptr) place = &places_.append({request.thread, request.thread.exporter()});
  auto forward = [&](Signal signal) { context_.send(place->node, SignalForward{request.thread, signal, {}}); };

  if (request.signal == Signal::Start) {
    place->node = request.place;
    context_.send(place->node, SignalForward{request.thread, Signal::Start, request.reference});
    if (place->wasUnparked) forward(Signal::Unpark);
    if (place->wasInterrupted) forward(Signal::Interrupt);
  } else {
    (request.signal == Signal::Unpark ? place->wasUnparked : place->wasInterrupted) = true;
    forward(request.signal);
  }
}

void Threads::on(NodeId from, const SignalForward& forward) {
  require(forward.signal != Signal::Start || from == context_.config.directoryOf(forward.thread));
  auto address = forwardingAddresses_.find(forward.thread);
  if (address == forwardingAddresses_.end()) return context_.host.signalThread(forward);
  require(forward.signal != Signal::Start);
  context_.send(address->second, forward);
}

}  // namespace ferry::dsm
