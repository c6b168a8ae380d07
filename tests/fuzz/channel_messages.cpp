// The number of objects that came beside a batch, and then its bytes. A batch has exactly one encoding.
#include <algorithm>

#include "dsm/channels/wire.h"
#include "gc/base/assert.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace ferry::dsm::channels;
  if (size == 0) return 0;
  Objects objects(data[0] % 8);
  std::ranges::generate(objects, [] { return std::make_shared<int>(); });
  std::span bytes(data + 1, size - 1);
  Batch batch;
  if (!decode(bytes, objects, batch)) return 0;

  ferry::dsm::Bytes bytesAgain;
  Objects objectsAgain;
  encode(batch, bytesAgain, objectsAgain);
  FERRY_ASSERT(std::ranges::equal(bytes, bytesAgain) && objectsAgain == objects && objectsIn(batch) == objects);
  return 0;
}
