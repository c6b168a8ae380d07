// Who gets into a job, and who does not.
#include <arpa/inet.h>
#include <doctest/doctest.h>
#include <netinet/tcp.h>

#include "dsm/transport/error.h"
#include "tests/unit/transport/loopback.h"

namespace ferry::dsm {
namespace {

using namespace std::chrono_literals;

std::string complaintOf(std::future<Gathering> meeting) {
  try {
    meeting.get();
    return "";
  } catch (const ClusterError& error) {
    return error.what();
  }
}

// Something else that connects to node 0.
class Stranger {
 public:
  explicit Stranger(const LoopbackJob& job) {
    sockaddr_in address{AF_INET, htons(job.contact().port), {htonl(INADDR_LOOPBACK)}, {}};
    REQUIRE(connect(socket_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0);
  }

  template <typename T>
  void say(const T& value) {
    send(socket_.get(), &value, sizeof value, MSG_NOSIGNAL);
  }

  template <typename T>
  T hear() {
    T value{};
    REQUIRE(recv(socket_.get(), &value, sizeof value, MSG_WAITALL) == sizeof value);
    return value;
  }

  bool isDropped() {
    std::array<char, 1024> rest{};
    return recv(socket_.get(), rest.data(), rest.size(), MSG_WAITALL) < std::ssize(rest);
  }

 private:
  os::FileDescriptor socket_{socket(AF_INET, SOCK_STREAM, 0)};
};

TEST_CASE("every pair of nodes gets a connection that sends at once, and every node the same members") {
  std::vector<Gathering> gatherings = LoopbackJob(5, eachSecurity()).gatherAll();
  for (uint8_t from = 0; from < 5; from++) {
    for (uint8_t to = 0; to < 5; to++) {
      CHECK(gatherings[from].members[to].process == to);
      CHECK(gatherings[from].members[to].host == "a host");
      if (from == to) continue;
      int sendsAtOnce = 0;
      socklen_t size = sizeof sendsAtOnce;
      getsockopt(gatherings[from].links[to].socket.get(), IPPROTO_TCP, TCP_NODELAY, &sendsAtOnce, &size);
      CHECK(sendsAtOnce != 0);
    }
  }
}

TEST_CASE("strangers are dropped, and the job starts all the same") {
  LoopbackJob job(2, eachSecurity());
  std::future<Gathering> master = job.start(0);

  Stranger garbler(job);
  std::array<uint8_t, 4096> ones{};
  ones.fill(0xff);
  garbler.say(ones);
  CHECK(garbler.isDropped());

  Credentials guessed = job.credentialsOf(1);
  guessed.secret[0] ^= 1;
  CHECK(complaintOf(job.start(guessed)).find("not a node of this job") != std::string::npos);

  std::vector<Stranger> silent;
  while (silent.size() < 330) silent.emplace_back(job);
  CHECK(silent.front().isDropped());

  CHECK(complaintOf(job.start(1)) == "");
  CHECK(complaintOf(std::move(master)) == "");
}

TEST_CASE("a proof is good only under the secret, for its role and for its challenges") {
  LoopbackJob job(2, Security::Plaintext);
  std::future<Gathering> master = job.start(0);
  Secret secret = job.credentialsOf(1).secret;
  auto isDroppedFor = [&](auto makeProof, NodeId node = 1) {
    Stranger stranger(job);
    Challenges challenges{.ofDialler = randomDigest()};
    stranger.say(challenges.ofDialler);
    challenges.ofListener = stranger.hear<Challenge>();
    stranger.hear<Proof>();
    stranger.say(makeProof(challenges));
    stranger.say(job.credentialsOf(node).identity);
    return stranger.isDropped();
  };
  CHECK(isDroppedFor([&](Challenges now) { return prove(randomDigest(), Role::Dialler, now); }));
  CHECK(isDroppedFor([&](Challenges now) { return prove(secret, Role::Listener, now); }));
  CHECK(isDroppedFor([&](Challenges now) { return prove(secret, Role::Dialler, {now.ofDialler, {}}); }));
  CHECK(isDroppedFor([&](Challenges now) { return prove(secret, Role::Dialler, now); }, /*node=*/2));
  CHECK(complaintOf(job.start(1)) == "");
  CHECK(complaintOf(std::move(master)) == "");
}

TEST_CASE("nodes that know the secret cannot talk each other into or out of plaintext") {
  Security security = eachSecurity();
  LoopbackJob job(2, security);
  std::future<Gathering> master = job.start(0);
  Credentials contrary = job.credentialsOf(1);
  contrary.encrypts = !contrary.encrypts;
  CHECK(complaintOf(job.start(contrary)).starts_with("cannot reach node 0"));
  CHECK(complaintOf(job.start(1)) == "");
  CHECK((master.get().links[1].tls != nullptr) == (security == Security::Tls));
}

TEST_CASE("another build or JDK is named at both ends") {
  Security security = eachSecurity();
  for (Digest Build::* part : {&Build::ferry, &Build::jdk}) {
    LoopbackJob job(2, security);
    Credentials other = job.credentialsOf(1);
    (other.identity.build.*part)[0] = 1;
    std::string what = part == &Build::ferry ? "another build of Ferry" : "another JDK";
    std::future<Gathering> master = job.start(0);
    CHECK(complaintOf(job.start(other)) == "node 0 at 127.0.0.1 has " + what);
    CHECK(complaintOf(std::move(master)) == "node 1 at 127.0.0.1 has " + what);
  }
}

TEST_CASE("those that do not come, or do not answer, are named") {
  Security security = eachSecurity();
  CHECK(complaintOf(LoopbackJob(3, security, 50ms).start(0)) == "node 1 and node 2 did not join within 0.15 s");
  CHECK(complaintOf(LoopbackJob(2, security, 50ms).start(1)).starts_with("cannot reach node 0 (no answer"));
}

}  // namespace
}  // namespace ferry::dsm
