// Requests and replies over Unix sockets, for `vm ctl` and `vm manager`.
//
// A message is one line: the protocol's version, then words, between tabs. A backslash escapes t, n and itself. The
// first word of a reply is `ok` or `error`. Whatever fails here throws an InputError.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace ferry::hwbridge {

using Message = std::vector<std::string>;

// Where this user's sockets are: $XDG_RUNTIME_DIR/ferry, else /tmp/ferry-UID. It is made if need be, and refused if
// anyone else could enter it.
std::filesystem::path socketFolder();
std::filesystem::path defaultManagerSocket();

uint64_t numberIn(const std::string& word);

class Connection {
 public:
  // Nothing if no process listens there.
  static std::optional<Connection> open(const std::filesystem::path& socket);

  explicit Connection(int descriptor) : descriptor_(descriptor) {}
  Connection(Connection&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)), received_(std::move(other.received_)) {}
  Connection& operator=(Connection&& other) noexcept;
  ~Connection();

  // Returns the reply, or nothing if the peer has gone or does not answer in time.
  std::optional<Message> ask(const Message& request, std::chrono::seconds patience);
  // Between requests.
  bool hasEnded() const;

 private:
  friend class Server;

  bool send(const Message& message) const;
  bool receiveMore();
  std::optional<std::string> takeLine();

  int descriptor_;
  std::string received_;
};

class Server {
 public:
  enum class Access : uint8_t { Owner, WhoeverReachesIt };

  struct Peer {
    uint64_t id;
    int process;
  };

  // Returns the words after `ok`, or throws an InputError.
  using Answer = std::function<Message(Peer, const Message&)>;

  // Replaces a stale socket, and refuses a live one.
  Server(const std::filesystem::path& socket, Access access);

  // Serves any number of connections on the calling thread, one request at a time.
  [[noreturn]] void run(const Answer& answer, const std::function<void(Peer)>& onLeaving);

 private:
  static bool serve(Connection& connection, Peer peer, const Answer& answer);

  Connection listener_;
  Access access_;
};

}  // namespace ferry::hwbridge
