// Modulo scheduling by difference constraints. A time is a stage and the nanoseconds into it, so that fast operators
// chain within a cycle. Each edge says that one time is no earlier than another, less its distance in intervals. The
// earliest times that satisfy them all are longest paths, and if those never settle, a recurrence needs a longer
// interval. (Zhang and Liu, "SDC-based modulo scheduling for pipeline synthesis".)
//
// The one resource that operations share is a cache's port for stores, which a modulo reservation table hands out.
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "jit/rtl/loops/polynomial.h"
#include "jit/rtl/schedule/prefetching.h"
#include "jit/rtl/schedule/steps.h"
#include "jit/rtl/schedule/timing.h"

namespace ferry::jit::rtl {
namespace {

std::string describeOperator(const Operation& operation) {
  if (operation.computes(Kind::Load)) return fmt::format("a load of `{}`", operation.value->memory->name);
  if (!operation.timing.unit) return "logic";
  std::string_view type = operation.timing.shape.firstBits == 64 ? "double" : "float";
  switch (operation.timing.shape.kind) {
    case UnitKind::FloatAdd: return fmt::format("a {} add", type);
    case UnitKind::FloatMultiply: return fmt::format("a {} multiply", type);
    case UnitKind::FloatDivide: return fmt::format("a {} divide", type);
    case UnitKind::FloatSqrt: return "a square root";
    case UnitKind::Multiply: return "a multiply";
    case UnitKind::Divide:
    case UnitKind::Remainder: return "a divide";
    default: return "a floating-point operation";
  }
}

class Scheduler {
 public:
  Scheduler(Segment& segment, double stageNanos) : segment_(segment), stageNanos_(stageNanos) {
    for (const Edge& edge : segment.edges) incoming_[edge.later].push_back(&edge);
  }

  void run() {
    if (segment_.shape == Segment::Shape::Loop) {
      findInterval();
    } else {
      tryInterval(0);
    }
    segment_.depth = std::max(segment_.interval - 1, 0);
    for (const Operation* operation : segment_.operations)
      segment_.depth = std::max(segment_.depth, operation->readyStage());
    if (segment_.branch != nullptr && std::exchange(segment_.branch->stage, segment_.depth) != segment_.depth) {
      segment_.branch->startNanos = kRegisterNanos;
    }
    delayReads();
  }

 private:
  void findInterval() {
    std::map<const Memory*, int> stores;
    int least = 1;
    for (const Operation* operation : segment_.operations) {
      if (!operation->computes(Kind::Store) || ++stores[operation->value->memory] <= least) continue;
      least = stores[operation->value->memory];
      segment_.limit = fmt::format("{} stores to `{}` share one port", least, operation->value->memory->name);
    }
    int tooShort = least - 1;
    int enough = least;
    for (; !tryInterval(enough); enough *= 2) tooShort = enough;
    while (enough - tooShort > 1) {
      int middle = (tooShort + enough) / 2;
      (tryInterval(middle) ? enough : tooShort) = middle;
    }
    if (enough > least && !tryInterval(enough - 1)) segment_.limit = describeRecurrence();
    tryInterval(enough);
    segment_.interval = enough;
  }

  // 0 stands for straight code.
  bool tryInterval(int interval) {
    for (Operation* operation : segment_.operations)
      std::tie(operation->stage, operation->startNanos) = Time{0, kRegisterNanos};
    causes_.clear();
    for (size_t moves = 0; moves <= segment_.operations.size() * std::max(interval, 1); moves++) {
      if (!relax(interval)) return false;
      Operation* loser = interval > 0 ? findSecondInSlot(interval) : nullptr;
      if (loser == nullptr) return true;
      loser->stage++;
      loser->startNanos = kRegisterNanos;
      if (moves > kMostMoves) break;
    }
    return false;
  }

  using Time = std::pair<int, double>;
  static constexpr size_t kMostMoves = 256;

  // Operations stand after their operands, so a round settles all but the edges that lead back.
  bool relax(int interval) {
    auto leadsBack = [](const Edge& edge) { return edge.earlier->id >= edge.later->id; };
    for (auto rounds = 2 * std::ranges::count_if(segment_.edges, leadsBack) + 4; rounds > 0; rounds--) {
      lastMoved_ = nullptr;
      for (Operation* operation : segment_.operations) {
        for (const Edge* edge : incoming_[operation]) satisfy(*edge, interval);
      }
      if (lastMoved_ == nullptr) return true;
    }
    return false;
  }

  void satisfy(const Edge& edge, int interval) {
    Operation& later = *edge.later;
    Time time = edge.carriesData ? Time{edge.earlier->readyStage(), edge.earlier->readyNanos()}
                                 : Time{edge.earlier->stage + edge.cycles, kRegisterNanos};
    time.first -= edge.distance * interval;
    // An outer loop's phis all read their variables before any is written.
    bool fits =
        time.second + later.timing.inputNanos <= stageNanos_ || time.second <= kEarlyNanos || later.role == Role::Merge;
    if (!fits) time = {time.first + 1, kRegisterNanos};
    if (time <= Time{later.stage, later.startNanos}) return;
    std::tie(later.stage, later.startNanos) = time;
    causes_[&later] = &edge;
    lastMoved_ = &later;
  }

  Operation* findSecondInSlot(int interval) const {
    std::set<std::pair<const Memory*, int>> reserved;
    for (Operation* operation : segment_.operations) {
      if (operation->computes(Kind::Store) &&
          !reserved.emplace(operation->value->memory, operation->stage % interval).second) {
        return operation;
      }
    }
    return nullptr;
  }

  // After a failure, the edges that have last moved each operation lead into the cycle that caused it.
  std::string describeRecurrence() const {
    std::vector<const Edge*> cycle;
    for (const Operation* operation = lastMoved_; causes_.contains(operation); operation = cycle.back()->earlier) {
      auto repeated = std::ranges::find(cycle, causes_.at(operation));
      if (repeated != cycle.end()) {
        cycle.erase(cycle.begin(), repeated);
        break;
      }
      cycle.push_back(causes_.at(operation));
    }
    std::string subject;
    std::vector<std::string> operators;
    for (const Edge* edge : cycle) {
      const Value& value = *edge->later->value;
      if (edge->distance > 0 && edge->earlier->role == Role::Exit) {
        subject = "a store must wait to know that the loop goes on";
      } else if (edge->distance > 0 && !edge->carriesData) {
        subject = fmt::format("`{}` on line {} may be a cell that an earlier iteration {}", value.memory->name,
                              value.line.number, edge->earlier->computes(Kind::Store) ? "writes" : "reads");
      } else if (edge->distance > 0 && subject.empty() && !value.name.empty()) {
        subject = fmt::format("each iteration needs `{}` from the one before", value.name);
      }
      std::string name = edge->carriesData && edge->earlier->timing.latency > 0 ? describeOperator(*edge->earlier) : "";
      if (!name.empty() && std::ranges::count(operators, name) == 0) operators.insert(operators.begin(), name);
    }
    if (subject.empty()) subject = "each iteration needs a value from the one before";
    return operators.empty() ? subject + ", through more logic than fits a cycle"
                             : fmt::format("{}, through {}", subject, fmt::join(operators, " and "));
  }

  // A variable can be read at any time, so reading it late saves the registers in between.
  void delayReads() {
    std::map<Operation*, int> firstUses;
    for (const Edge& edge : segment_.edges) {
      if (edge.earlier->role != Role::Read) continue;
      int& stage = firstUses.try_emplace(edge.earlier, edge.later->stage).first->second;
      stage = std::min(stage, edge.later->stage);
    }
    for (auto [read, stage] : firstUses) read->stage = std::max(stage - 1, 0);
  }

  Segment& segment_;
  double stageNanos_;
  std::map<const Operation*, std::vector<const Edge*>> incoming_;
  std::map<const Operation*, const Edge*> causes_;
  const Operation* lastMoved_ = nullptr;
};

// Waiting for a prefetch is free only if no recurrence and no exit goes through the load.
void tryPrefetching(const Design& design, Engine& engine, Operation& load) {
  Segment& segment = *load.segment;
  auto pace = [&] { return std::pair(segment.interval, segment.exit != nullptr ? segment.exit->stage : 0); };
  const Segment without = segment;
  const std::pair<int, int> paceWithout = pace();
  addPrefetch(design, engine, load);
  Scheduler(segment, design.stageNanos).run();
  if (pace().first <= paceWithout.first && pace().second <= paceWithout.second) return;
  engine.operations.pop_back();
  segment = without;
  Scheduler(segment, design.stageNanos).run();
}

// So far behind, a thread comes to each cell only after the one before it has left that cell.
int findSkew(const Segment& segment) {
  int skew = 1;
  for (const Operation* ahead : segment.operations) {
    for (const Operation* behind : segment.operations) {
      if (!ahead->computes(Kind::Store) && !ahead->computes(Kind::Load)) continue;
      bool isLoad = behind->computes(Kind::Load);
      if (!behind->computes(Kind::Store) && (!isLoad || ahead->computes(Kind::Load))) continue;
      if (ahead->value->memory != behind->value->memory) continue;
      Polynomial index = Polynomial::of(behind->value->index());
      std::optional<int64_t> gap = (index - Polynomial::of(ahead->value->index())).constant();
      int64_t stride = index.constantStrideIn(*segment.loop).value_or(0);
      if (!gap || stride == 0 || *gap % stride != 0) continue;
      skew = static_cast<int>(
          std::max<int64_t>(skew, 1 + ahead->stage - behind->stage + *gap / stride * segment.interval));
    }
  }
  return skew;
}

}  // namespace

void schedule(Design& design) {
  for (Engine& engine : design.engines) {
    for (Segment& segment : engine.segments) {
      Scheduler(segment, design.stageNanos).run();
      for (Operation* load : findLoadsToPrefetch(engine, segment)) tryPrefetching(design, engine, *load);
      if (!engine.isMain() && std::ranges::count(engine.loop->parallelism->ordered, segment.loop) != 0) {
        segment.skew = findSkew(segment);
      }
    }
  }
}

}  // namespace ferry::jit::rtl
