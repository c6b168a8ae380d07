// Lines as `vm ctl` and `vm manager` exchange them, read from a socket and put to a manager by three clients in turn.
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>

#include "gc/base/assert.h"
#include "hwbridge/manager/resource_manager.h"

namespace ferry::hwbridge {
namespace {

DeviceList smallBoard() {
  DeviceList list;
  DeviceDescription& device = list.devices.emplace_back();
  device.name = "board";
  device.slots = 2;
  device.memoryBytes = 1000;
  device.divideMemory();
  return list;
}

void check(std::string_view lines) {
  int ends[2];
  FERRY_ASSERT(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  Connection connection(ends[0]);
  send(ends[1], lines.data(), lines.size(), MSG_DONTWAIT);
  ResourceManager manager(smallBoard());
  constexpr ptrdiff_t kMostLines = 32;  // The requests that fetch them are never read, and must fit in the socket.
  for (ptrdiff_t line = 0; line < std::min(std::ranges::count(lines, '\n'), kMostLines); line++) {
    Server::Peer client{1 + static_cast<uint64_t>(line) % 3, 0};
    try {
      std::optional<Message> request = connection.ask({"next"}, std::chrono::seconds(0));
      if (request) manager.answer(client, *request);
    } catch (const InputError&) {
      manager.forget(client);
    }
  }
  close(ends[1]);
}

}  // namespace
}  // namespace ferry::hwbridge

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ferry::hwbridge::check({reinterpret_cast<const char*>(data), size});
  return 0;
}
