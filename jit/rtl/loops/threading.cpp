// An ordered sum of floats can start an iteration only once in several cycles, since each waits for the adder. The
// cycles between are filled with other iterations of an outer loop, each of which is a hardware thread. Several lanes
// of such threads run side by side. The order of each sum, and so each bit of it, stays as Java has it.
//
// The main engine keeps the head of a threaded loop, which is what decides whether it repeats, and forks a thread for
// the rest of each iteration. So whatever an iteration hands to the next must be part of the head, or a reduction.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "jit/rtl/loops/independence.h"
#include "jit/rtl/loops/loop_passes.h"
#include "jit/rtl/loops/polynomial.h"

namespace ferry::jit::rtl {
namespace {

// Starting and ending the threads costs about a hundred cycles.
constexpr int64_t kFewestIterations = 8;

struct Reduction {
  Value* phi;
  Kind kind;
  std::set<Value*> members;  // The partial results.
};

struct Plan {
  std::vector<Reduction> reductions;
  std::vector<Loop*> ordered;
  std::set<const Memory*> written;
  bool assumesNoAliases = false;
};

class Analysis {
 public:
  explicit Analysis(Dataflow& dataflow) {
    for (Value* value : findLiveValues(dataflow)) {
      for (Value* input : value->inputs) users_[input].push_back(value);
    }
    dataflow.root().forEachLoop([&](Loop& loop) { controls_.insert({loop.enters, loop.repeats}); });
  }

  // Sets the loop's whySequential if there is no plan.
  std::optional<Plan> plan(Loop& loop) {
    Plan plan;
    std::optional<std::string> obstacle = planMemories(loop, plan);
    if (!obstacle) obstacle = planValues(loop, plan);
    loop.whySequential = obstacle.value_or("");
    return obstacle ? std::nullopt : std::optional(plan);
  }

 private:
  static std::optional<std::string> planMemories(Loop& loop, Plan& plan) {
    std::map<unsigned, std::vector<Value*>> byMemory;
    loop.forEachLoop([&](Loop& inner) {
      for (Value* effect : inner.effects) {
        if (effect->isAccess()) byMemory[effect->memory->id].push_back(effect);
        if (effect->kind == Kind::Store) plan.written.insert(effect->memory);
      }
    });
    for (const auto& [id, accesses] : byMemory) {
      Sharing sharing = findSharing(loop, accesses);
      if (sharing == Sharing::Any) return fmt::format("they may share cells of `{}`", accesses.front()->memory->name);
      if (sharing == Sharing::InOneInnerLoop) plan.ordered.push_back(accesses.front()->loop);
      plan.assumesNoAliases |= sharing == Sharing::NoneUnlessAliased;
    }
    return std::nullopt;
  }

  std::optional<std::string> planValues(Loop& loop, Plan& plan) {
    if (!isInHead(loop, plan, loop.repeats)) return "whether it goes on depends on the work of each";
    if (hasFewIterations(loop)) return "there are few of them";
    std::set<Value*> reduced;
    for (Value* phi : loop.phis) {
      std::optional<Reduction> reduction = isInHead(loop, plan, phi) ? std::nullopt : findReduction(loop, phi);
      if (!reduction) continue;
      plan.reductions.push_back(*reduction);
      reduced.insert(phi);
    }
    std::vector<Value*> kept = loop.phis;
    for (const auto& [id, output] : loop.outputs) kept.push_back(output->inputs[0]);
    for (Value* value : kept) {
      if (reduced.contains(value) || isInHead(loop, plan, value)) continue;
      return value->name.empty() ? "each needs a value from the one before"
                                 : fmt::format("each needs `{}` from the one before", value->name);
    }
    return std::nullopt;
  }

  static bool isInHead(const Loop& loop, const Plan& plan, Value* value) {
    bool fits = true;
    forEachAncestor({value}, [&](Value* input) {
      if (!loop.contains(input)) return false;
      fits &= input->kind != Kind::Output && input->kind != Kind::Allocate && !plan.written.contains(input->memory);
      return fits;
    });
    return fits;
  }

  static bool hasFewIterations(const Loop& loop) {
    Value* test = loop.repeats->kind == Kind::Not ? loop.repeats->inputs[0] : loop.repeats;
    if (test->kind != Kind::Less) return false;
    Polynomial gap = Polynomial::of(test->inputs[1]) - Polynomial::of(test->inputs[0]);
    std::optional<int64_t> start = gap.startIn(loop).constant();
    return start && std::abs(*start) < kFewestIterations * std::abs(gap.constantStrideIn(loop).value_or(0));
  }

  // A reduction's partial results are only combined with more terms, by one operator that allows any order.
  std::optional<Reduction> findReduction(const Loop& loop, Value* phi) {
    std::set<Value*> members = {phi};
    for (std::vector<Value*> work = {phi}; !work.empty();) {
      Value* member = work.back();
      work.pop_back();
      for (Value* user : users_[member]) {
        if (loop.contains(user) && members.insert(user).second) work.push_back(user);
      }
    }
    std::set<Kind> operators;
    for (Value* member : members) {
      auto isMember = [&](Value* input) { return members.contains(input); };
      const std::vector<Value*>& inputs = member->inputs;
      bool fits = false;
      switch (member->kind) {
        case Kind::Phi: fits = isMember(member->next()) && (member == phi || isMember(member->initial())); break;
        case Kind::Output:
        case Kind::Copy: fits = true; break;
        case Kind::Select: fits = !isMember(inputs[0]) && isMember(inputs[1]) && isMember(inputs[2]); break;
        case Kind::Subtract:
          fits = !isMember(inputs[1]);
          operators.insert(Kind::Add);
          break;
        case Kind::Add:
        case Kind::And:
        case Kind::Or:
        case Kind::Xor:
        case Kind::Min:
        case Kind::Max:
          fits = isMember(inputs[0]) != isMember(inputs[1]);
          operators.insert(member->kind);
          break;
        default: break;
      }
      if (!fits || controls_.contains(member)) return std::nullopt;
    }
    return operators.size() == 1 ? std::optional(Reduction{phi, *operators.begin(), members}) : std::nullopt;
  }

  std::map<Value*, std::vector<Value*>> users_;
  std::set<Value*> controls_;
};

// Whether the threads may be forked by the loop's only child, so that there are more of them, and be joined only
// when the loop itself ends. The main engine then does all that the loop does outside its child.
bool mayForkInside(const Loop& loop, const Plan& outer, const Plan& inner) {
  const Loop& child = *loop.children.front();
  if (!outer.ordered.empty() || !inner.ordered.empty() || child.enters != loop.repeats) return false;
  auto isShared = [&](const Value* effect) {
    return effect->kind == Kind::Allocate || outer.written.contains(effect->memory);
  };
  auto goesStraightThrough = [&](const Reduction& part) {
    auto output = child.outputs.find(part.phi->id);
    return output != child.outputs.end() && std::ranges::any_of(outer.reductions, [&](const Reduction& whole) {
             return whole.phi == part.phi->initial() && whole.phi->next() == output->second;
           });
  };
  return std::ranges::none_of(loop.effects, isShared) && outer.reductions.size() == inner.reductions.size() &&
         std::ranges::all_of(inner.reductions, goesStraightThrough);
}

// Each thread starts from the identity and hands its result to a Reduce. The total is added when all have ended.
void privatize(Builder& out, Loop& loop, Parallelism& parallelism, const Reduction& reduction) {
  Value* phi = reduction.phi;
  out.line = phi->line;
  size_t index = parallelism.reductions.size();
  parallelism.reductions.push_back(reduction.kind);
  Value* reduce = out.pinned(Kind::Reduce, 0, {loop.repeats, phi->next()}, loop, loop.children.size());
  loop.effects.emplace_back(reduce)->immediate = index;

  Loop& scope = *parallelism.scope;
  Value* whole = &scope == &loop ? phi : phi->initial();
  if (auto output = scope.outputs.find(whole->id); output != scope.outputs.end()) {
    Value* total = out.pinned(Kind::Total, phi->bits, {}, *scope.parent, scope.indexInParent() + 1);
    total->immediate = index;
    output->second->become(reduction.kind, {whole->initial(), total});
  }
  std::erase(loop.phis, phi);
  phi->become(Kind::Copy, {out.constant(phi->bits, identityOf(reduction.kind, phi->bits))});
}

void choose(Builder& out, Analysis& analysis, Loop& loop) {
  if (loop.children.empty()) return;
  std::optional<Plan> plan = loop.parent != nullptr ? analysis.plan(loop) : std::nullopt;
  if (!plan) {
    for (Loop* child : loop.children) choose(out, analysis, *child);
    return;
  }
  Loop* threaded = &loop;
  out.dataflow.assumesNoAliases |= plan->assumesNoAliases;
  if (Loop* child = loop.children.front(); loop.children.size() == 1 && !child->isInnermost()) {
    std::optional<Plan> inner = analysis.plan(*child);
    child->whySequential.clear();
    if (inner && mayForkInside(loop, *plan, *inner)) {
      threaded = child;
      plan = inner;
      out.dataflow.assumesNoAliases |= plan->assumesNoAliases;
    }
  }
  threaded->parallelism = &out.dataflow.parallelisms.emplace_back(Parallelism{&loop, plan->ordered, {}});
  for (const Reduction& reduction : plan->reductions) privatize(out, *threaded, *threaded->parallelism, reduction);
}

}  // namespace

uint64_t identityOf(Kind reduction, unsigned bits) {
  switch (reduction) {
    case Kind::And: return maskOf(bits);
    case Kind::Min: return maskOf(bits - 1);
    case Kind::Max: return uint64_t{1} << (bits - 1);
    default: return 0;
  }
}

void chooseThreadedLoops(Builder& out) {
  Analysis analysis(out.dataflow);
  choose(out, analysis, out.dataflow.root());
}

}  // namespace ferry::jit::rtl
