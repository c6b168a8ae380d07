#include "dsm/protocol/context.h"

#include <algorithm>

#include "gc/base/assert.h"

namespace ferry::dsm {
namespace {

// A long answer leaves in several frames, so that the peer installs one while the next is sent.
constexpr size_t kMostLentBytes = 256 * kKiB;

}  // namespace

Record& Context::record(UnitId unit) {
  if (Record* found = records.find(unit)) return *found;
  bool isOurs = unit.exporter() == self;
  require(!isOurs || host.holds(unit));
  auto exporter = static_cast<uint8_t>(unit.exporter());
  return records.append({.unit = unit,
                         .holders = {},
                         .version = 0,
                         .use = Use::Unknown,
                         .state = isOurs ? State::Writable : State::Invalid,
                         .strong = isOurs && host.hasVolatileField(unit),
                         .hasToken = isOurs,
                         .credit = 0,
                         .lastOwner = exporter,
                         .lastLocker = exporter});
}

void Context::send(NodeId to, Body body, std::vector<Copy> copies) {
  if (to == self) {
    FERRY_ASSERT(copies.empty());
    loopback.push_back(std::move(body));
    return;
  }
  Message message{.notices = {}, .clock = {}, .copies = std::move(copies), .body = std::move(body)};
  if (config.adapts() && config.followsR10 && isRelease(message)) beforeRelease();
  // R4: whatever a message lets its receiver see, the notices of all earlier writes are there first.
  if (config.followsR4 || isOneOf<Token, Push, PushAck, Heartbeat, NewsRequest, News>(message.body))
    notices.stamp(to, message);
  if (isWork(message.body)) workSent++;
  if (!config.adapts()) return host.send(to, {&message, 1});
  for (const Copy& copy : message.copies) lentBytes_ += copy.elements.size();
  outbox_[to].push_back(std::move(message));
  if (lentBytes_ >= kMostLentBytes) flush();
}

// A copy with references counts, since it may publish an object with final fields. Plain primitives order nothing.
// Nor does a draftable copy, whose references were released when they were merged.
bool Context::isRelease(const Message& message) const {
  auto orders = [&](const Copy& copy) {
    return copy.sharing == Sharing::Strong ||
           (copy.sharing == Sharing::Lazy && host.shapeOf(copy.unit).holdsReferences);
  };
  return isOneOf<Token, SignalRequest, SignalForward, Post>(message.body) ||
         std::ranges::any_of(message.copies, orders);
}

void Context::flush() {
  lentBytes_ = 0;
  for (const auto& [to, messages] : std::exchange(outbox_, {})) host.send(to, messages);
}

bool Context::isWork(const Body& body) {
  return !isOneOf<Heartbeat, NewsRequest, News, CollectRequest, Probe, ProbeReply>(body);
}

}  // namespace ferry::dsm
