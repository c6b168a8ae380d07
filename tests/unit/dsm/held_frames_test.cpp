#include "dsm/heap/held_frames.h"

#include <doctest/doctest.h>

namespace ferry::dsm {
namespace {

std::vector<int> confirm(HeldFrames& held) {
  std::vector<int> sent;
  held.confirm([&](NodeId /*to*/, ByteSpan frame) { sent.push_back(frame[0]); });
  return sent;
}

TEST_CASE("a frame waits for the raw writes before it, and not for those that keep coming after it") {
  HeldFrames held;
  CHECK(!held.mustHold());
  held.noteBatch();
  held.noteBatch();
  REQUIRE(held.mustHold());
  held.hold(1, Bytes{1});
  held.hold(2, Bytes{2});
  held.noteBatch();
  held.hold(1, Bytes{3});
  CHECK(confirm(held).empty());
  held.noteBatch();
  CHECK(confirm(held) == std::vector{1, 2});
  CHECK(confirm(held) == std::vector{3});
  CHECK(held.mustHold());
  CHECK(confirm(held).empty());
  CHECK(!held.mustHold());
  CHECK_THROWS_AS(confirm(held), MalformedFrame);
}

}  // namespace
}  // namespace ferry::dsm
