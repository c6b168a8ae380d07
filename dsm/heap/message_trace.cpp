#include "dsm/heap/message_trace.h"

#include "dsm/heap/traffic.h"
#include "dsm/protocol/wire.h"
#include "vm/support/events.h"

namespace ferry::dsm {
namespace {

bool isWanted() { return vm::tracing(vm::Topic::Protocol) && !vm::traceFilter().empty(); }

std::optional<UnitId> subjectOf(const Body& any) {
  auto subject = []<typename Kind>(const Kind& body) -> std::optional<UnitId> {
    if constexpr (requires { body.unit; }) return body.unit;
    if constexpr (requires { body.object; }) return body.object;
    if constexpr (std::is_same_v<Kind, Forward>) return body.request.unit;
    if constexpr (requires { body.signal; }) return body.thread;
    return std::nullopt;
  };
  return std::visit(subject, any);
}

std::string_view kindOf(const Body& body) {
  const auto* request = std::get_if<Request>(&body);
  if (request == nullptr) return nameOf(body);
  return request->access.writes ? "WriteRequest" : "ReadRequest";
}

}  // namespace

std::vector<MessageTrace::Part> MessageTrace::follow(const Message& message, Direction& along,
                                                     const Direction& back) const {
  along.serial++;
  std::vector<Part> parts;
  auto add = [&](const Part& part) {
    const Object* object = objects_.piece(part.unit).object;
    if (object != nullptr && vm::traceFilter().matchesClass(namedClassOf(object).name)) parts.push_back(part);
  };
  bool answersPush = std::holds_alternative<PushAck>(message.body);
  if (std::optional<UnitId> subject = answersPush ? back.lastPushed : subjectOf(message.body)) {
    add({*subject, "subject"});
  }
  for (const Copy& copy : message.copies) add({copy.unit, "copy", copy.version});
  for (const Notice& notice : message.notices) add({notice.unit, "notice", notice.version});
  if (std::holds_alternative<Push>(message.body)) {
    along.lastPushed = parts.empty() ? std::nullopt : std::optional(parts.front().unit);
  }
  return parts;
}

void MessageTrace::emit(std::string_view event, std::string_view peerKey, NodeId peer, uint64_t serial,
                        const Body& body, const Part& part) const {
  Piece piece = objects_.piece(part.unit);
  vm::emit(vm::Topic::Protocol, event, namedClassOf(piece.object).name,
           {{"object", nameOf(part.unit)},
            {"bytes", objects_.bytesOf(part.unit)},
            {peerKey, peer},
            {"serial", serial},
            {"kind", kindOf(body)},
            {"role", part.role},
            {"version", part.version}});
}

void MessageTrace::noteSent(NodeId to, std::span<const Message> frame) {
  if (!isWanted()) return;
  Peer& peer = peers_[to];
  for (const Message& message : frame) {
    for (const Part& part : follow(message, peer.out, peer.in)) {
      emit("message", "to", to, peer.out.serial, message.body, part);
    }
  }
}

void MessageTrace::noteArrived(NodeId from, std::span<const Message> frame) {
  if (!isWanted()) return;
  Peer& peer = peers_[from];
  for (const Message& message : frame) {
    std::vector<Part> parts = follow(message, peer.in, peer.out);
    if (!parts.empty()) emit("arrival", "from", from, peer.in.serial, message.body, parts.front());
  }
}

}  // namespace ferry::dsm
