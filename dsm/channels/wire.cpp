#include "dsm/channels/wire.h"

#include <cstring>
#include <tuple>
#include <utility>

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

// Passes each number of a batch to one function, and each value to another.
template <typename OnNumber, typename OnValue>
struct Walker {
  void walk(Number auto number) { onNumber(number); }

  void walk(const Value& value) {
    walk(value.kind);
    walk(value.bits);
    walk(value.object != nullptr);
    onValue(value);
  }

  void walk(const Message& message) {
    walk(static_cast<uint8_t>(message.index()));
    std::visit([this](const auto& body) { this->walk(body); }, message);
  }

  template <typename T>
  void walk(const std::vector<T>& items) {
    walk(static_cast<uint32_t>(items.size()));
    for (const T& item : items) walk(item);
  }

  template <typename T>
  void walk(const std::optional<T>& item) {
    walk(item.has_value());
    if (item) walk(*item);
  }

  template <typename T>
    requires std::is_class_v<T>
  void walk(const T& record) {
    std::apply([&](const auto&... fields) { (this->walk(fields), ...); }, fieldsOf(const_cast<T&>(record)));
  }

  OnNumber onNumber;
  OnValue onValue;
};

template <typename OnNumber, typename OnValue>
void walk(const Batch& batch, OnNumber onNumber, OnValue onValue) {
  Walker<OnNumber, OnValue>{onNumber, onValue}.walk(batch);
}

auto collectInto(Objects& objects) {
  return [&objects](const Value& value) {
    if (value.object != nullptr) objects.push_back(value.object);
  };
}

// After a fault it reads only zeros, so that every list ends.
struct Decoder {
  bool expect(bool condition) {
    if (condition) [[likely]]
      return true;
    isSound = false;
    rest = {};
    return false;
  }

  template <Number T>
  T next() {
    T number;
    if (!expect(sizeof number <= rest.size())) return {};
    std::memcpy(&number, rest.data(), sizeof number);
    rest = rest.subspan(sizeof number);
    return number;
  }

  template <Number T>
  T nextUpTo(T last) {
    auto byte = next<uint8_t>();
    return expect(byte <= static_cast<uint8_t>(last)) ? static_cast<T>(byte) : T{};
  }

  // Each item takes a byte at least.
  uint32_t nextCount() {
    auto count = next<uint32_t>();
    return expect(count <= rest.size()) ? count : 0;
  }

  void take(std::integral auto& number) { number = next<std::remove_reference_t<decltype(number)>>(); }
  void take(bool& flag) { flag = nextUpTo(true); }
  void take(Verb& verb) { verb = nextUpTo(Verb::Describe); }
  void take(Status& status) { status = nextUpTo(Status::Moved); }

  void take(Value& value) {
    take(value.kind);
    take(value.bits);
    if (nextUpTo(true) && expect(takenObjects < objects.size())) value.object = std::move(objects[takenObjects++]);
  }

  template <size_t... kKinds>
  void takeMessage(Batch& batch, std::index_sequence<kKinds...> /*all*/) {
    auto kind = next<uint8_t>();
    expect(
        ((kind == kKinds && (take(std::get<kKinds>(batch.emplace_back(std::in_place_index<kKinds>))), true)) || ...));
  }

  template <typename T>
  void take(std::vector<T>& items) {
    items.resize(nextCount());
    for (T& item : items) take(item);
  }

  template <typename T>
  void take(std::optional<T>& item) {
    if (nextUpTo(true)) take(item.emplace());
  }

  template <typename T>
    requires std::is_class_v<T>
  void take(T& record) {
    std::apply([&](auto&... fields) { (this->take(fields), ...); }, fieldsOf(record));
  }

  std::span<const uint8_t> rest;
  Objects objects;
  size_t takenObjects = 0;
  bool isSound = true;
};

}  // namespace

void encode(const Batch& batch, Bytes& bytes, Objects& objects) {
  size_t size = 0;
  walk(batch, [&](auto number) { size += sizeof number; }, collectInto(objects));
  bytes.resize(size);
  uint8_t* next = bytes.data();
  auto write = [&](auto number) { std::memcpy(std::exchange(next, next + sizeof number), &number, sizeof number); };
  walk(batch, write, [](const Value& /*value*/) {});
}

Objects objectsIn(const Batch& batch) {
  Objects objects;
  walk(batch, [](auto /*number*/) {}, collectInto(objects));
  return objects;
}

void forEachValue(const Batch& batch, void (*visit)(const Value&)) {
  walk(batch, [](auto /*number*/) {}, visit);
}

bool decode(std::span<const uint8_t> bytes, Objects objects, Batch& batch) {
  Decoder decoder{bytes, std::move(objects)};
  for (uint32_t left = decoder.nextCount(); left > 0 && decoder.isSound; left--) {
    decoder.takeMessage(batch, std::make_index_sequence<std::variant_size_v<Message>>());
  }
  return decoder.isSound && decoder.rest.empty() && decoder.takenObjects == decoder.objects.size();
}

}  // namespace ferry::dsm::channels
