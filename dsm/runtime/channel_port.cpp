#include "dsm/runtime/channel_port.h"

#include "dsm/channels/wire.h"
#include "dsm/runtime/channel_values.h"
#include "dsm/runtime/parcel_kind.h"
#include "vm/threads/java_threads.h"

namespace ferry::dsm {
namespace {

// One thread at a time reads the sockets for itself. After this long it leaves that to one with a shorter wait.
constexpr int64_t kShortWaitNanos = 10'000'000;

// A sender that comes back within about the time of a system call is held up by nothing else.
constexpr int64_t kQuickNanos = 4'000;
constexpr unsigned kFramesBeforeGathering = 2;

// Reading and spinning pay if the answer comes from another node. If it comes from another thread here, they only take
// that thread's core. The next wait is likely to end as the last one did.
thread_local bool expectsFrame = true;
thread_local bool hasJustWaited = false;

}  // namespace

ChannelPort::ChannelPort(const vm::Cluster& cluster, const channels::Config& config, channels::Host& host,
                         SharedHeap& heap, Mesh& mesh, std::chrono::microseconds spin)
    : heap_(heap),
      mesh_(mesh),
      spin_(spin),
      exchange_(cluster.node, cluster.nodes, config, host),
      paces_(cluster.nodes) {}

bool ChannelPort::isStreaming(NodeId to) {
  const channels::Batch& batch = exchange_.peekBatch(to);
  if (!std::holds_alternative<channels::Data>(batch.back())) return false;
  Pace& pace = paces_[to];
  bool isQuick = !std::exchange(hasJustWaited, false) && vm::monotonicNanos() - pace.lastNanos < kQuickNanos;
  pace.quickFrames = isQuick ? pace.quickFrames + 1 : 0;
  return pace.quickFrames >= kFramesBeforeGathering || batch.size() > kFramesBeforeGathering;
}

// The handshake for the copies cannot be made under the lock. A thread that comes in between sends the batch without
// them, which costs the receiver a fault and nothing else.
void ChannelPort::sendBatches(vm::Thread& thread, std::unique_lock<std::mutex>& lock) {
  while (!exchange_.addressees().empty()) {
    NodeId to = exchange_.addressees().front();
    bool expectsMore = isStreaming(to);
    std::vector<UnitId> enclosures;
    if (channels::Objects objects = channels::objectsIn(exchange_.peekBatch(to)); !objects.empty()) {
      lock.unlock();
      std::vector<vm::Handle> handles(objects.size());
      std::ranges::transform(objects, handles.begin(), handleOf);
      enclosures = heap_.prepareEnclosures(thread, to, handles);
      lock.lock();
      if (exchange_.peekBatch(to).empty()) continue;
    }
    channels::Objects objects;
    parcel_.bytes.clear();
    exchange_.takeBatch(to, expectsMore, leaving_);
    channels::encode(leaving_, parcel_.bytes, objects);
    parcel_.put(ParcelKind::Channels);
    parcel_.objects.resize(objects.size());
    std::ranges::transform(objects, parcel_.objects.begin(), handleOf);
    heap_.post(to, parcel_, enclosures);
    leaving_.clear();
    paces_[to].lastNanos = vm::monotonicNanos();
  }
}

void ChannelPort::receive(vm::Thread& thread, NodeId from, const vm::Parcel& parcel) {
  require(std::ranges::all_of(parcel.objects, [](vm::Handle object) { return object.get() != nullptr; }));
  channels::Objects objects(parcel.objects.size());
  std::ranges::transform(parcel.objects, objects.begin(), keepAlive);
  std::span bytes = std::span(parcel.bytes).first(parcel.bytes.size() - sizeof(ParcelKind));
  bool isBatch = channels::decode(bytes, std::move(objects), arriving_);
  require(isBatch);
  checkValues(arriving_);
  step(thread, [&](channels::Exchange& exchange) {
    isReceiving_ = true;
    exchange.receive(from, arriving_);
    arriving_.clear();
    isReceiving_ = false;
  });
}

void ChannelPort::raise(Signal& signal) {
  ThreadId thread = signal.thread;  // The signal may be gone once it is raised.
  if (signal.isRaised) return;
  signal.cameByFrame = isReceiving_;
  signal.isRaised.store(true, std::memory_order_release);
  if (thread != 0 && (isReceiving_ || thread != vm::Thread::current()->id())) wake(thread);
}

bool ChannelPort::await(vm::Thread& thread, Signal& signal, int64_t deadlineNanos, Interrupts interrupts) {
  if (signal.isRaised) return true;
  int64_t shortWaitEnd = vm::deadlineAfter(kShortWaitNanos);
  // A change of status costs a round trip if another node has looked at the Thread, so a short wait shows none.
  std::optional<vm::StatusScope> status;
  for (int64_t now = shortWaitEnd - kShortWaitNanos; !signal.isRaised; now = vm::monotonicNanos()) {
    if (now >= deadlineNanos || (interrupts == Interrupts::Heeded && vm::isInterrupted(thread))) return false;
    bool isShort = now < shortWaitEnd;
    if (!isShort && !status) {
      status.emplace(thread, deadlineNanos == vm::kForever ? vm::ThreadStatus::Parked : vm::ThreadStatus::TimedParked);
    }
    int64_t end = isShort ? std::min(deadlineNanos, shortWaitEnd) : deadlineNanos;
    Wakeup& wakeup = wakeupOf(thread.id());
    vm::BlockedScope blocked(thread);
    if (isShort && expectsFrame) {
      mesh_.waitUntil(wakeup, end, spin_);
    } else {
      mesh_.sleepUntil(wakeup, end);
    }
    if (signal.isRaised) break;
  }
  expectsFrame = signal.cameByFrame;
  hasJustWaited = true;
  return true;
}

}  // namespace ferry::dsm
