// Checks a schedule against what the hardware needs, from the operations' stages alone.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "jit/rtl/schedule/steps.h"
#include "jit/rtl/schedule/timing.h"

namespace ferry::jit::rtl {
namespace {

constexpr double kSlackNanos = 1e-9;

class Checker {
 public:
  Checker(const Segment& segment, double stageNanos) : segment_(segment), stageNanos_(stageNanos) {}

  std::optional<std::string> run() {
    for (const Operation* operation : segment_.operations) {
      if (const char* fault = check(*operation)) return fmt::format("operation {} {}", operation->id, fault);
    }
    for (const Edge& edge : segment_.edges) {
      if (!edge.carriesData &&
          edge.later->stage + edge.distance * segment_.interval < edge.earlier->stage + edge.cycles) {
        return fmt::format("operation {} overtakes operation {}", edge.later->id, edge.earlier->id);
      }
    }
    return std::nullopt;
  }

 private:
  const char* check(const Operation& operation) {
    if (operation.stage < 0 || operation.readyStage() > segment_.depth) return "lies outside its pipeline";
    for (size_t index = 0; index < operation.operands.size(); index++) {
      const Operation& operand = *operation.operands[index];
      if (operand.role != Role::Steady && operand.readyStage() > stageOfUse(operation, index))
        return "starts too early";
    }
    if (operation.role == Role::Merge) return operation.stage != 0 ? "reads its variables too late" : nullptr;
    double start = arrivalOf(operation);
    if (start > kEarlyNanos && start + operation.timing.inputNanos > stageNanos_ + kSlackNanos)
      return "misses the clock";
    if (operation.role == Role::Branch && operation.stage != segment_.depth) return "is not in the last stage";
    if (segment_.exit == nullptr) return nullptr;
    if (operation.role == Role::Write && operation.stage <= segment_.exit->stage)
      return "writes before the exit is known";
    bool leavesTrace = operation.role == Role::Fork || operation.computes(Kind::Store) ||
                       operation.computes(Kind::Fault) || operation.computes(Kind::Allocate);
    if (leavesTrace && operation.stage + segment_.interval <= segment_.exit->stage) return "acts on a guess";
    bool isStore = operation.computes(Kind::Store);
    return isStore && !ports_.emplace(operation.value->memory, operation.stage % segment_.interval).second
               ? "wants a port that is taken"
               : nullptr;
  }

  // When its last operand settles.
  double arrivalOf(const Operation& operation) {
    if (auto known = arrivals_.find(&operation); known != arrivals_.end()) return known->second;
    double latest = kRegisterNanos;
    for (size_t index = 0; index < operation.operands.size(); index++) {
      const Operation& operand = *operation.operands[index];
      if (operand.role == Role::Steady || operand.readyStage() != stageOfUse(operation, index)) continue;
      const Timing& timing = operand.timing;
      latest = std::max(latest, timing.latency > 0 ? timing.outputNanos : arrivalOf(operand) + timing.inputNanos);
    }
    return arrivals_[&operation] = latest;
  }

  const Segment& segment_;
  double stageNanos_;
  std::map<const Operation*, double> arrivals_;
  std::set<std::pair<const Memory*, int>> ports_;
};

}  // namespace

std::optional<std::string> findScheduleFault(const Segment& segment, double stageNanos) {
  return Checker(segment, stageNanos).run();
}

}  // namespace ferry::jit::rtl
