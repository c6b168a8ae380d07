// The litmus programs under random schedules. One number gives the program, the protocol, the cluster and the schedule:
//
//     FERRY_SEED=1234 test_dsm -tc='every schedule*'        replays that run and prints its messages
//     FERRY_SCHEDULES=1000000 test_dsm -tc='every schedule*'  searches for longer
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>

#include "dsm/protocol/wire.h"
#include "tests/unit/dsm/settings.h"

namespace ferry::dsm::sim {
namespace {

constexpr uint64_t kSchedules = 20000 * kProtocols;

std::optional<uint64_t> numberFromEnvironment(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::optional(std::stoull(text)) : std::nullopt;
}

std::string failureOf(uint64_t seed, Rule without, bool printsMessages = false) {
  INFO("FERRY_SEED=", seed, " (", std::string(programOf(seed).name), ")");
  Simulator simulator(settingsOf(seed, without));
  if (printsMessages) {
    simulator.onSend = [&](NodeId from, NodeId to, const Message& message) {
      fmt::print("{:>7} {} > {} {}", simulator.now(), from, to, nameOf(message.body));
      for (const Notice& notice : message.notices) fmt::print(", notice {:x} v{}", notice.unit.bits, notice.version);
      for (const Copy& copy : message.copies) fmt::print(", copy {:x} v{}", copy.unit.bits, copy.version);
      fmt::print("\n");
    };
  }
  programOf(seed).setUp(simulator);
  simulator.run();
  simulator.finish();
  return simulator.failure();
}

TEST_CASE("every schedule keeps the invariants and the memory model, and ends") {
  std::optional<uint64_t> replayed = numberFromEnvironment("FERRY_SEED");
  uint64_t end = replayed ? *replayed + 1 : numberFromEnvironment("FERRY_SCHEDULES").value_or(kSchedules);
  for (uint64_t seed = replayed.value_or(0); seed < end; seed++) {
    std::string failure = failureOf(seed, Rule::None, replayed.has_value());
    REQUIRE_MESSAGE(failure.empty(), failure, " with FERRY_SEED=", seed, " (", std::string(programOf(seed).name), ")");
  }
}

TEST_CASE("without any one of R3 to R7, some schedule breaks the memory model") {
  for (Rule rule : {Rule::R3, Rule::R4, Rule::R5, Rule::R6, Rule::R7}) {
    for (uint64_t protocol = 0; protocol < kProtocols; protocol++) {
      uint64_t seed = protocol;
      while (seed < kSchedules && !failureOf(seed, rule).starts_with("memory model")) seed += kProtocols;
      CHECK_MESSAGE(seed < kSchedules, "R", (static_cast<int>(rule) + 2), " is not missed under protocol ", protocol);
    }
  }
}

TEST_CASE("without R10 or R11, some schedule of the adaptive protocol breaks the memory model") {
  for (Rule rule : {Rule::R10, Rule::R11}) {
    auto seed = static_cast<uint64_t>(Protocol::Adaptive);
    while (seed < kSchedules && !failureOf(seed, rule).starts_with("memory model")) seed += kProtocols;
    CHECK(seed < kSchedules);
  }
}

TEST_CASE("a seed replays its run") {
  auto bytesSent = [](uint64_t seed) {
    Simulator simulator(settingsOf(seed, Rule::None));
    Bytes bytes;
    simulator.onSend = [&](NodeId, NodeId, const Message& message) { encode(message, bytes); };
    litmusPrograms().back().setUp(simulator);
    simulator.run();
    return bytes;
  };
  CHECK(bytesSent(1) == bytesSent(1));
  CHECK(bytesSent(1) != bytesSent(1 + kProtocols));
}

}  // namespace
}  // namespace ferry::dsm::sim
