// When a node sends its calls to an object's host, and when it moves the data.

#include "dsm/delegation/call_policy.h"

#include <doctest/doctest.h>

namespace ferry::dsm {
namespace {

constexpr Delegable kPut{Family::Container, Effect::Writes};
constexpr Delegable kGet{Family::Container, Effect::Reads};
constexpr Delegable kAwait{Family::Barrier, Effect::Meets};
constexpr int kNever = 100'000;

int callsUntilItDelegates(CallPolicy& policy, Delegable method, NetworkWaits waits = {.forData = 1}) {
  int calls = 0;
  for (; !policy.delegates() && calls < kNever; calls++) policy.noteLocalCall(method, waits, /*isHostedByMaster=*/true);
  return calls;
}

int callsUntilItStops(Delegable method, const CallReport& report, NetworkWaits waits = {.forData = 1}) {
  CallPolicy policy;
  callsUntilItDelegates(policy, method, waits);
  int calls = 0;
  for (; policy.delegates() && calls < kNever; calls++) policy.noteDelegatedCall(method, report);
  return calls;
}

TEST_CASE("a node that only reads never delegates, and one that was alone is slower to start again") {
  CallPolicy policy;
  CHECK(callsUntilItDelegates(policy, kGet) == kNever);
  int first = callsUntilItDelegates(policy, kPut);
  while (policy.delegates()) policy.noteDelegatedCall(kPut, {});
  CHECK(callsUntilItDelegates(policy, kPut) == 2 * first);
}

TEST_CASE("a node stops delegating calls that are alone, long, lost or hurried") {
  CHECK(callsUntilItStops(kPut, {}) == 64);
  CHECK(callsUntilItStops(kPut, {.wasContended = true, .cpuNanos = 1'000'000}) == 4);
  CHECK(callsUntilItStops(kPut, {.wasContended = true, .hasLostRace = true}) == 4);
  CHECK(callsUntilItStops(kPut, {.wasContended = true, .isHurried = true}) == 128);
  CHECK(callsUntilItStops(kPut, {.wasContended = true}) == 8192);
}

TEST_CASE("a contended barrier stays delegated, and a lone stream that writes on the master does until its trial") {
  CHECK(callsUntilItStops(kAwait, {.wasContended = true, .isHurried = true}) == kNever);
  CHECK(callsUntilItStops(kPut, {}, {.forMaster = 1}) == 8192);
}

TEST_CASE("reads do not contend with each other") {
  Contention contention;
  contention.noteCall(0, Effect::Writes);
  CHECK(contention.noteCall(1, Effect::Reads));
  CHECK_FALSE(contention.noteCall(0, Effect::Reads));
  CHECK_FALSE(contention.noteCall(1, Effect::Reads));
  CHECK(contention.noteCall(0, Effect::Writes));
}

TEST_CASE("a round with fewer threads than expected stops the combining for a while") {
  CallPolicy policy;
  policy.noteRound(3, /*wasSplit=*/false);
  CHECK(policy.expectedMembers() == 3);
  for (int round = 0; round < 2; round++) {
    policy.noteRound(2, /*wasSplit=*/false);
    CHECK(policy.expectedMembers() == 1);
  }
  policy.noteRound(2, /*wasSplit=*/false);
  CHECK(policy.expectedMembers() == 2);
}

}  // namespace
}  // namespace ferry::dsm
