#include "hwbridge/manager/messages.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <charconv>
#include <cstring>
#include <thread>

#include "hwbridge/manifest/input_error.h"

namespace ferry::hwbridge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kProtocol = "ferry-1";
constexpr size_t kLongestRequestBytes = 65536;
// For a peer that does not read, or does not accept.
constexpr timeval kSendPatience{1, 0};

std::string encode(const Message& message) {
  std::string line(kProtocol);
  for (const std::string& word : message) {
    line += '\t';
    for (char letter : word) {
      if (letter == '\t' || letter == '\n' || letter == '\\') line += '\\';
      line += letter == '\t' ? 't' : letter == '\n' ? 'n' : letter;
    }
  }
  return line + '\n';
}

Message decode(std::string_view line) {
  Message words(1);
  for (size_t at = 0; at < line.size(); at++) {
    if (line[at] == '\t') {
      words.emplace_back();
    } else if (line[at] != '\\') {
      words.back() += line[at];
    } else {
      size_t which = ++at < line.size() ? std::string_view("tn\\").find(line[at]) : std::string_view::npos;
      if (which == std::string_view::npos) refuse("malformed message: a backslash must precede t, n or another");
      words.back() += "\t\n\\"[which];
    }
  }
  if (words.size() < 2 || words[0] != kProtocol) {
    refuse("malformed message, or one from another version: it must start with `{}`, a tab and a word", kProtocol);
  }
  words.erase(words.begin());
  return words;
}

sockaddr_un addressOf(const fs::path& socket) {
  sockaddr_un address{AF_UNIX, {}};
  if (socket.native().size() >= sizeof address.sun_path) {
    refuse("{} is too long for a socket, which takes {} bytes", socket.string(), sizeof address.sun_path - 1);
  }
  socket.native().copy(address.sun_path, sizeof address.sun_path);
  return address;
}

int limitSending(int descriptor) {
  setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &kSendPatience, sizeof kSendPatience);
  return descriptor;
}

int newSocket() {
  int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (descriptor < 0) refuse("cannot make a socket: {}", std::strerror(errno));
  return limitSending(descriptor);
}

}  // namespace

fs::path socketFolder() {
  const char* runtime = std::getenv("XDG_RUNTIME_DIR");
  bool isGiven = runtime != nullptr && *runtime == '/';
  fs::path folder = isGiven ? fs::path(runtime) / "ferry" : fs::path(fmt::format("/tmp/ferry-{}", geteuid()));
  struct stat status{};
  if ((mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) || lstat(folder.c_str(), &status) != 0) {
    refuse("cannot make {}: {}; set XDG_RUNTIME_DIR to a folder of yours", folder.string(), std::strerror(errno));
  }
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    refuse("{} must be a folder of yours with mode 700; remove it, or set XDG_RUNTIME_DIR", folder.string());
  }
  return folder;
}

fs::path defaultManagerSocket() { return socketFolder() / "manager"; }

uint64_t numberIn(const std::string& word) {
  uint64_t number = 0;
  auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size()) refuse("malformed message: `{}` is no number", word);
  return number;
}

std::optional<Connection> Connection::open(const fs::path& socket) {
  sockaddr_un address = addressOf(socket);
  Connection connection(newSocket());
  if (connect(connection.descriptor_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0) return connection;
  if (errno == ECONNREFUSED || errno == ENOENT) return std::nullopt;
  refuse("cannot connect to {}: {}", socket.string(), std::strerror(errno));
}

Connection& Connection::operator=(Connection&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(received_, other.received_);
  return *this;
}

Connection::~Connection() {
  if (descriptor_ >= 0) close(descriptor_);
}

bool Connection::send(const Message& message) const {
  std::string line = encode(message);
  for (std::string_view rest = line; !rest.empty();) {
    ssize_t sent = ::send(descriptor_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

bool Connection::receiveMore() {
  char buffer[4096];
  ssize_t count = recv(descriptor_, buffer, sizeof buffer, MSG_DONTWAIT);
  if (count > 0) received_.append(buffer, count);
  return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

std::optional<std::string> Connection::takeLine() {
  size_t end = received_.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

std::optional<Message> Connection::ask(const Message& request, std::chrono::seconds patience) {
  if (!send(request)) return std::nullopt;
  while (true) {
    if (std::optional<std::string> line = takeLine()) return decode(*line);
    pollfd wanted{descriptor_, POLLIN, 0};
    if (poll(&wanted, 1, static_cast<int>(patience.count() * 1000)) == 0 || !receiveMore()) return std::nullopt;
  }
}

bool Connection::hasEnded() const {
  pollfd wanted{descriptor_, POLLIN, 0};
  return poll(&wanted, 1, 0) > 0;
}

Server::Server(const fs::path& socket, Access access) : listener_(newSocket()), access_(access) {
  sockaddr_un address = addressOf(socket);
  std::error_code ignored;
  if (fs::is_socket(socket, ignored)) {
    if (Connection::open(socket)) refuse("another process already listens on {}", socket.string());
    fs::remove(socket, ignored);
  } else if (fs::exists(socket, ignored)) {
    refuse("{} exists and is no socket; name another path", socket.string());
  }
  if (bind(listener_.descriptor_, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
      chmod(socket.c_str(), access == Access::Owner ? 0600 : 0666) != 0 ||
      listen(listener_.descriptor_, SOMAXCONN) != 0) {
    refuse("cannot listen on {}: {}", socket.string(), std::strerror(errno));
  }
}

// False once the connection is over.
bool Server::serve(Connection& connection, Peer peer, const Answer& answer) {
  if (!connection.receiveMore()) return false;
  while (std::optional<std::string> line = connection.takeLine()) {
    Message reply;
    try {
      reply = answer(peer, decode(*line));
      reply.insert(reply.begin(), "ok");
    } catch (const std::runtime_error& error) {
      reply = {"error", error.what()};
    }
    if (!connection.send(reply)) return false;
  }
  if (connection.received_.size() <= kLongestRequestBytes) return true;
  connection.send({"error", fmt::format("malformed message: it is longer than {} bytes", kLongestRequestBytes)});
  return false;
}

void Server::run(const Answer& answer, const std::function<void(Peer)>& onLeaving) {
  std::vector<std::pair<Connection, Peer>> clients;
  std::vector<pollfd> wanted;
  for (uint64_t nextId = 1;;) {
    wanted.clear();
    for (const auto& [connection, peer] : clients) wanted.push_back({connection.descriptor_, POLLIN, 0});
    wanted.push_back({listener_.descriptor_, POLLIN, 0});
    if (poll(wanted.data(), wanted.size(), -1) < 0) continue;

    for (size_t index = 0; index < clients.size(); index++) {
      auto& [connection, peer] = clients[index];
      if (wanted[index].revents == 0 || serve(connection, peer, answer)) continue;
      connection = Connection(-1);
      onLeaving(peer);
    }
    std::erase_if(clients, [](const auto& client) { return client.first.descriptor_ < 0; });

    if (wanted.back().revents == 0) continue;
    Connection fresh(accept4(listener_.descriptor_, nullptr, nullptr, SOCK_CLOEXEC));
    ucred credentials{};
    socklen_t bytes = sizeof credentials;
    if (getsockopt(fresh.descriptor_, SOL_SOCKET, SO_PEERCRED, &credentials, &bytes) != 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));  // Out of descriptors, which may pass.
    } else if (access_ != Access::Owner || credentials.uid == geteuid()) {
      limitSending(fresh.descriptor_);
      clients.emplace_back(std::move(fresh), Peer{nextId++, credentials.pid});
    }
  }
}

}  // namespace ferry::hwbridge
