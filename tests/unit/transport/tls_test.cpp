// Two sessions of TLS, joined by nothing but the test.
#include "dsm/transport/tls.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <set>

namespace ferry::dsm {
namespace {

using Progress = TlsSession::Progress;

struct Pair {
  Pair(const Secret& ofDialler, const Secret& ofListener, uint64_t recordsPerKey = TlsSession::kRecordsPerKey)
      : diallerContext(ofDialler),
        listenerContext(ofListener),
        dialler(diallerContext, Role::Dialler, recordsPerKey),
        listener(listenerContext, Role::Listener, recordsPerKey) {
    Bytes finished;
    Bytes nothing;
    dialler.handshake({}, hello);
    listener.handshake(hello, answer);
    diallerProgress = dialler.handshake(answer, finished);
    listenerProgress = listener.handshake(finished, nothing);
  }

  Bytes send(const Bytes& message) {
    Bytes records;
    dialler.encrypt(std::array{std::span<const uint8_t>(message)}, records);
    return records;
  }

  // Nothing if the listener refuses the records.
  std::optional<Bytes> receive(std::span<const uint8_t> records) {
    Bytes message;
    std::array<uint8_t, TlsSession::kRecordBytes> piece{};
    while (!records.empty()) {
      std::optional<size_t> count = listener.decrypt(records, piece);
      if (!count) return std::nullopt;
      message.insert(message.end(), piece.begin(), piece.begin() + *count);
    }
    return message;
  }

  TlsContext diallerContext;
  TlsContext listenerContext;
  TlsSession dialler;
  TlsSession listener;
  Bytes hello;
  Bytes answer;
  Progress diallerProgress;
  Progress listenerProgress;
};

constexpr Secret kSecret = {1, 2, 3};

bool contains(const Bytes& bytes, const Bytes& part) { return !std::ranges::search(bytes, part).empty(); }

// The numbers of a ServerHello's extensions (RFC 8446, section 4.1.3).
std::set<int> extensionsOf(const Bytes& record) {
  constexpr size_t kListOffset = 49;  // With no session id.
  auto numberAt = [&](size_t at) { return record.at(at) << 8 | record.at(at + 1); };
  std::set<int> numbers;
  size_t end = kListOffset + numberAt(kListOffset - 2);
  for (size_t at = kListOffset; at < end; at += 4 + numberAt(at + 2)) numbers.insert(numberAt(at));
  return numbers;
}

TEST_CASE("the handshake is TLS 1.3 with a pre-shared key and an ephemeral one") {
  Pair pair(kSecret, kSecret);
  CHECK(pair.diallerProgress == Progress::Done);
  CHECK(pair.listenerProgress == Progress::Done);
  // supported_versions, which only TLS 1.3 has, pre_shared_key and key_share.
  CHECK(extensionsOf(pair.answer) == std::set{43, 41, 51});
}

TEST_CASE("neither end accepts another secret") {
  Pair pair(kSecret, {1, 2, 4});
  CHECK(pair.diallerProgress == Progress::Failed);
  CHECK(pair.listenerProgress == Progress::Failed);
}

TEST_CASE("no change to any byte of a record goes unnoticed") {
  const Bytes message = {'s', 'e', 'c', 'r', 'e', 't'};
  size_t size = Pair(kSecret, kSecret).send(message).size();
  for (size_t index = 0; index < size; index++) {
    CAPTURE(index);
    Pair pair(kSecret, kSecret);
    Bytes records = pair.send(message);
    CHECK(!contains(records, message));
    records[index] ^= 1;
    // If the length has grown, it takes more bytes to find out.
    Bytes later = pair.send(Bytes(1000));
    records.insert(records.end(), later.begin(), later.end());
    CHECK(pair.receive(records) == std::nullopt);
  }
}

TEST_CASE("a record cannot be repeated or left out") {
  Pair pair(kSecret, kSecret);
  Bytes first = pair.send({1});
  SUBCASE("repeated") {
    CHECK(pair.receive(first) == Bytes{1});
    CHECK(pair.receive(first) == std::nullopt);
  }
  SUBCASE("left out") { CHECK(pair.receive(pair.send({2})) == std::nullopt); }
}

TEST_CASE("keys are replaced as they wear out, and the stream goes on") {
  Pair pair(kSecret, kSecret, /*recordsPerKey=*/3);
  std::vector<size_t> sizes;
  for (uint8_t number = 0; number < 9; number++) {
    Bytes records = pair.send({number});
    sizes.push_back(records.size());
    CHECK(pair.receive(records) == Bytes{number});
  }
  // A KeyUpdate goes before every third.
  CHECK(std::ranges::count_if(sizes, [&](size_t size) { return size > sizes.front(); }) == 3);
}

}  // namespace
}  // namespace ferry::dsm
