// The bytes as each of the VM's own parts of a frame: shipped classes, a payload, and a node's report of its traffic.
// Classes and references have exactly one encoding.
#include <algorithm>

#include "dsm/heap/traffic.h"
#include "dsm/heap/wire.h"
#include "gc/base/assert.h"

namespace ferry::dsm {
namespace {

void checkShipment(ByteSpan bytes) {
  Reader in(bytes);
  Writer again;
  ClassShipment::read(in).write(again);
  again.raw(in.rest());
  FERRY_ASSERT(std::ranges::equal(bytes, again.bytes));
}

void checkPayload(ByteSpan bytes) {
  Payload payload(bytes);
  Writer again;
  again.numbers(Payload::classIdsIn(bytes));
  again.number(payload.references.size());
  for (const Reference& reference : payload.references) reference.write(again);
  again.raw(payload.plainBytes);
  FERRY_ASSERT(std::ranges::equal(bytes, again.bytes));
}

// As many nodes' reports as the bytes hold.
void checkReports(ByteSpan bytes) {
  TrafficRanking ranking;
  for (Reader in(bytes); !in.rest().empty();) ranking.merge(in);
  FERRY_ASSERT(!ranking.toJson().empty());
}

}  // namespace
}  // namespace ferry::dsm

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace ferry::dsm;
  for (auto* check : {checkShipment, checkPayload, checkReports}) {
    try {
      check({data, size});
    } catch (const MalformedFrame&) {
      continue;
    }
  }
  return 0;
}
