// A calm simulated cluster, for tests that do one thing at a time and look at what was sent.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "dsm/protocol/wire.h"
#include "tests/unit/dsm/simulator/simulator.h"

namespace ferry::dsm::sim {

constexpr Protocol kAllProtocols[] = {Protocol::Lsi, Protocol::Lsu, Protocol::Esi, Protocol::Esu, Protocol::Adaptive};

class Cluster : public Simulator {
 public:
  explicit Cluster(const Config& config, uint64_t groupingOdds = 0)
      : Simulator({.config = config, .isCalm = true, .groupingOdds = groupingOdds, .maxEvents = 100'000'000}) {}

  // Runs the code until all is quiet. The result reads like "1>0 Request, 0>1 ReadReply+n+c", with "+n" for a
  // message that has notices and a "+c" for each copy.
  std::string on(NodeId node, Code code) {
    std::string sent;
    onSend = [&](NodeId from, NodeId to, const Message& message) {
      sent += fmt::format("{}{}>{} {}", sent.empty() ? "" : ", ", from, to, nameOf(message.body));
      if (!message.notices.empty()) sent += "+n";
      for (size_t copy = 0; copy < message.copies.size(); copy++) sent += "+c";
    };
    spawn(node, std::move(code));
    runWell();
    onSend = nullptr;
    return sent;
  }

  std::string read(NodeId node, Ref object, uint32_t index = 0) {
    return on(node, [=](Thread& thread) -> Task<> { co_await thread.read(object, index); });
  }

  std::string write(NodeId node, Ref object, uint32_t index = 0, Value value = 1) {
    return on(node, [=](Thread& thread) { return thread.write(object, index, value); });
  }

  // Enters and exits, and in between writes `written` unless that is null.
  std::string lock(NodeId node, Ref object, Ref written = 0) {
    return on(node, [=](Thread& thread) -> Task<> {
      co_await thread.enter(object);
      if (written != 0) co_await thread.write(written, 0, 1);
      co_await thread.exit(object);
    });
  }

  void runWell() {
    run();
    REQUIRE(failure() == "");
  }

  void finishWell() {
    finish();
    REQUIRE(failure() == "");
  }
};

}  // namespace ferry::dsm::sim
