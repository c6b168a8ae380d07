// A whole cluster in one thread, on a simulated clock. The seed decides everything: the speed of each connection and
// each thread, when threads poll, when heartbeats and collections come. Messages cross as the bytes that would be sent.
#pragma once

#include <random>
#include <string>
#include <unordered_map>

#include "tests/unit/dsm/simulator/fake_vm.h"

namespace ferry::dsm::sim {

constexpr Time kLatency = 64;  // Of a typical message. A typical access takes 1.

enum class Rule : uint8_t { None, R3, R4, R5, R6, R7, R10, R11 };

struct Settings {
  Config config;
  uint64_t seed = 0;
  // For counting messages: even speeds, and no heartbeats or collections but those that the test asks for.
  bool isCalm = false;
  uint32_t cellsPerChunk = 4 * kKiB / sizeof(Cell);
  Rule without = Rule::None;
  // Nodes find no room for one replica in so many, and give up as many copies when they mark. Zero is never.
  uint64_t shortageOdds = 0;
  // One small object in so many joins a group, if the protocol has them. Zero is never.
  uint64_t groupingOdds = 0;
  size_t maxEvents = 200'000;
};

// What is true of an object, whatever any node believes.
struct ObjectInfo {
  UnitId id;
  Shape shape;
  uint32_t cellsPerUnit = 0;
  bool isGlobal = false;  // Like a class's statics: every thread can name it.
  std::vector<History> histories;
  bool isLocked = false;
  VectorClock lockClock;
  Code code;  // Of a thread that has been started.
  VectorClock startClock;
  Code finalizer;  // Runs on the node that has registered the object.
  unsigned finalizations = 0;

  size_t units() const { return (shape.cells + cellsPerUnit - 1) / cellsPerUnit; }
  // A piece is named by its member, or else by its unit.
  UnitId pieceOf(uint32_t index) const { return id.chunk(index / cellsPerUnit); }
  size_t chunkOf(UnitId piece) const { return (piece.bits - id.bits) >> kNodeBits; }
};

struct Traffic {
  size_t messages = 0;  // A frame counts once.
  size_t bytes = 0;
  std::vector<size_t> sentBy;
  std::vector<size_t> handledBy;  // Sent or received, for each node.
};

class Simulator {
 public:
  explicit Simulator(const Settings& settings);

  // --- For programs. ---

  Ref global(Shape shape, NodeId exporter);
  Ref global(Shape shape) { return global(shape, anyNode()); }
  void spawn(NodeId node, Code code);
  NodeId anyNode() { return below(config.nodes); }
  uint64_t below(uint64_t limit) { return random_() % limit; }
  // The first that is false ends the run.
  bool expect(bool condition, const char* complaint);

  // Until no event is left. It is a failure if a thread is.
  void run();
  // Lets heartbeats go round, and then expects every table to be at rest.
  void finish();
  const std::string& failure() const { return failure_; }

  // --- For its parts. ---

  Time now() const { return now_; }
  void after(Time delay, std::function<void()> action);
  Time vary(Time typical);
  Time drawPace();
  bool drawPoll() { return below(accessesPerPoll_) == 0; }
  bool drawShortage() { return settings.shortageOdds != 0 && below(settings.shortageOdds) == 0; }
  bool follows(Rule rule) const { return settings.without != rule; }

  bool isMergeable(Shape shape) const {
    return shape.isPrimitiveArray() || (!shape.isVolatile && config.movesInBulk());
  }
  Ref allocate(NodeId exporter, Shape shape);
  ObjectInfo& object(Ref object) { return objects_.at(object - 1); }
  bool exists(UnitId id) const { return objectsByPiece_.contains(id.isGroup() ? id.member(1) : id); }
  // For a group, its first member.
  Ref objectOf(UnitId id) const { return objectsByPiece_.at(id.isGroup() ? id.member(1) : id); }
  // A group's members, dead or alive. Anything else is one piece.
  std::vector<UnitId> piecesOf(UnitId unit) const;
  // No more objects join it.
  void closeGroup(UnitId group);
  FakeVm& vm(NodeId node) { return vms_[node]; }
  void send(NodeId from, NodeId to, std::span<const Message> frame);
  void checkInvariants(UnitId piece, bool isAtRest = false);

  const Settings settings;
  const Config config;
  std::deque<Thread> threads;
  size_t threadsAlive = 0;
  Traffic traffic;
  size_t mostNotices = 0;  // On one node at one time.
  std::function<void(NodeId from, NodeId to, const Message&)> onSend;

 private:
  struct Event {
    Time time;
    uint64_t order;
    std::function<void()> action;
  };

  struct Connection {
    Time latency = 0;
    Time lastArrival = 0;
  };

  static bool isLater(const Event& one, const Event& other);
  // While any thread is alive.
  void repeat(Time interval, void (*action)(FakeVm&));

  std::mt19937_64 random_;
  uint64_t accessesPerPoll_;
  Time now_ = 0;
  uint64_t eventsMade_ = 0;
  std::vector<Event> events_;  // A heap.
  std::unordered_map<uint32_t, Connection> connections_;
  std::deque<FakeVm> vms_;
  std::deque<ObjectInfo> objects_;
  std::map<UnitId, Ref> objectsByPiece_;
  std::vector<uint64_t> nextSerials_;
  uint64_t groups_ = 0;
  std::map<std::pair<NodeId, bool>, UnitId>
      lastMembers_;  // Of open groups, by exporter and whether they hold references.
  std::string failure_;
};

}  // namespace ferry::dsm::sim
