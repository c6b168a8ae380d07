// Only the parsing: sharing the nodes out would look the hosts' names up.
#include "dsm/launch/host_file.h"

#include "dsm/transport/error.h"
#include "gc/base/assert.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace ferry::dsm;
  try {
    for (const HostEntry& host : parseHostFile({reinterpret_cast<const char*>(data), size}, "hosts")) {
      // ssh would take such a word for an option.
      FERRY_ASSERT(!host.name.empty() && !host.name.starts_with('-') && !host.user.starts_with('-'));
    }
  } catch (const ClusterError&) {
    return 0;
  }
  return 0;
}
