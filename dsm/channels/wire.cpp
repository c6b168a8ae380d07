#include "dsm/channels/wire.h"

#include <tuple>
#include <utility>

#include "dsm/heap/coding.h"

namespace ferry::dsm::channels {
namespace {

// Each message's fields are listed once, for both directions.
auto fieldsOf(Letter& it) { return std::tie(it.to, it.value); }
auto fieldsOf(Request& it) { return std::tie(it.address, it.verb, it.value, it.number, it.isUrgent, it.ticket); }
auto fieldsOf(Reply& it) { return std::tie(it.ticket, it.status, it.number, it.value); }
auto fieldsOf(Hurry& it) { return std::tie(it.address, it.ticket, it.withdraws); }
auto fieldsOf(Grant& it) { return std::tie(it.address, it.credits); }
auto fieldsOf(Data& it) { return std::tie(it.address, it.value); }
auto fieldsOf(Recall& it) { return std::tie(it.address); }
auto fieldsOf(Return& it) { return std::tie(it.address, it.credits); }
auto fieldsOf(Ping& /*it*/) { return std::tie(); }
auto fieldsOf(Pong& /*it*/) { return std::tie(); }
auto fieldsOf(MovingService& it) { return std::tie(it.body, it.outbox, it.refusedBy, it.isSwapped); }
auto fieldsOf(Arrival& it) {
  return std::tie(it.address, it.epoch, it.capacity, it.isClosed, it.isPublished, it.discards, it.queue, it.service);
}
auto fieldsOf(Route& it) { return std::tie(it.node, it.epoch, it.type); }
auto fieldsOf(Allocate& it) { return std::tie(it.ticket, it.type, it.reserved); }
auto fieldsOf(Bind& it) { return std::tie(it.address, it.epoch); }
auto fieldsOf(Unbind& it) { return std::tie(it.address); }
auto fieldsOf(Lookup& it) { return std::tie(it.ticket, it.address, it.stale, it.faults); }
auto fieldsOf(Translation& it) { return std::tie(it.ticket, it.status, it.route); }

template <typename T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

// In place of a Writer, where only the objects are wanted.
struct NoWriter {
  void number(uint64_t /*value*/) {}
};

template <typename Output>
struct Encoder {
  void put(Number auto number) { out.number(static_cast<uint64_t>(number)); }

  void put(const Value& value) {
    put(value.kind << 1 | (value.object != nullptr ? 1 : 0));
    put(value.bits);
    if (value.object != nullptr) objects.push_back(value.object);
  }

  void put(const Message& message) {
    put(message.index());
    std::visit([this](const auto& body) { this->put(body); }, message);
  }

  template <typename T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }

  template <typename T>
  void put(const std::optional<T>& item) {
    put(item.has_value());
    if (item) put(*item);
  }

  template <typename T>
    requires std::is_class_v<T>
  void put(const T& record) {
    std::apply([&](const auto&... fields) { (this->put(fields), ...); }, fieldsOf(const_cast<T&>(record)));
  }

  Output out;
  Objects& objects;
};

struct Decoder {
  template <Number T>
  void take(T& number) {
    number = static_cast<T>(in.number());
  }

  void take(Value& value) {
    uint64_t kindAndFlag = in.number();
    value.kind = kindAndFlag >> 1;
    take(value.bits);
    if (kindAndFlag % 2 != 0) value.object = std::move(objects.at(takenObjects++));
  }

  void take(Message& message) {
    takeKind(message, in.number(), std::make_index_sequence<std::variant_size_v<Message>>());
  }

  template <size_t... kKinds>
  void takeKind(Message& message, size_t kind, std::index_sequence<kKinds...> /*all*/) {
    FERRY_ASSERT(((kind == kKinds && (take(message.emplace<kKinds>()), true)) || ...));
  }

  template <typename T>
  void take(std::vector<T>& items) {
    items.resize(in.number());
    for (T& item : items) take(item);
  }

  template <typename T>
  void take(std::optional<T>& item) {
    if (in.number() != 0) take(item.emplace());
  }

  template <typename T>
    requires std::is_class_v<T>
  void take(T& record) {
    std::apply([&](auto&... fields) { (this->take(fields), ...); }, fieldsOf(record));
  }

  Reader in;
  Objects objects;
  size_t takenObjects = 0;
};

}  // namespace

void encode(const Batch& batch, Bytes& bytes, Objects& objects) {
  Encoder<Writer> encoder{{std::move(bytes)}, objects};
  encoder.put(batch);
  bytes = std::move(encoder.out.bytes);
}

Objects objectsIn(const Batch& batch) {
  Objects objects;
  Encoder<NoWriter>{{}, objects}.put(batch);
  return objects;
}

void decode(std::span<const uint8_t> bytes, Objects objects, Batch& batch) {
  Decoder decoder{Reader(bytes), std::move(objects)};
  decoder.take(batch);
  FERRY_ASSERT(decoder.in.rest().empty() && decoder.takenObjects == decoder.objects.size());
}

}  // namespace ferry::dsm::channels
