#include <algorithm>
#include <set>

#include "jit/rtl/loops/dependences.h"
#include "jit/rtl/schedule/steps.h"
#include "jit/rtl/schedule/timing.h"

namespace ferry::jit::rtl {
namespace {

// A variable already holds what its loop's last iteration left, so an Output is nothing more.
Value* sourceOf(Value* value) {
  while (value->kind == Kind::Copy || value->kind == Kind::Output) value = value->inputs[0];
  return value;
}

void addOnce(std::vector<Value*>& values, Value* value) {
  if (std::ranges::count(values, value) == 0) values.push_back(value);
}

class Partitioner {
 public:
  Partitioner(Design& design, const Loop& loop)
      : design_(design), engine_(design.engines.emplace_back(Engine{&loop, design.engines.size()})) {}

  void run() {
    Segment* last = layOut(*engine_.loop, nullptr);
    if (engine_.isMain()) {
      link(*last, add(Segment::Shape::Barrier, *engine_.loop, SIZE_MAX));
      if (design_.dataflow.result != nullptr) design_.result = keep(design_.dataflow.result);
    }
    for (Segment& segment : engine_.segments) addSinks(segment);
    // A loop's phis may need values that make more phis needed.
    while (!openPhis_.empty()) {
      Operation* phi = openPhis_.back();
      openPhis_.pop_back();
      Value* next = phi->value->next();
      phi->operands.push_back(phi->role == Role::Carry ? use(next, *phi->segment) : fetch(next, *phi->segment));
    }
    for (Segment& segment : engine_.segments) addEdges(segment);
  }

 private:
  bool isForked(const Loop& loop) const { return engine_.isMain() && loop.parallelism != nullptr; }

  Segment& add(Segment::Shape shape, const Loop& loop, size_t position) {
    Segment& segment = engine_.segments.emplace_back(Segment{shape, &loop, position, engine_.segments.size()});
    if (shape != Segment::Shape::Barrier) homes_[{&loop, position}] = &segment;
    return segment;
  }

  static Segment* link(Segment& from, Segment& to, bool isAlternative = false) {
    (isAlternative ? from.alternative : from.next) = &to;
    to.predecessors.push_back(&from);
    return &to;
  }

  static bool isScope(const Loop& loop) {
    const Parallelism* threads =
        loop.children.size() == 1 && loop.parallelism == nullptr ? loop.children[0]->parallelism : loop.parallelism;
    return threads != nullptr && threads->scope == &loop;
  }

  // Returns the loop's last segment. `entry` leads to its first, as its alternative unless it is a barrier.
  Segment* layOut(const Loop& loop, Segment* entry) {
    bool isPipelined = loop.isInnermost() || isForked(loop);
    Segment& first = add(isPipelined ? Segment::Shape::Loop : Segment::Shape::Straight, loop, 0);
    if (entry != nullptr) link(*entry, first, entry->shape != Segment::Shape::Barrier);
    if (isPipelined) return &first;
    Segment* current = &first;
    for (const Loop* child : loop.children) {
      bool hasBarriers = engine_.isMain() && isScope(*child);
      Segment* before = hasBarriers ? link(*current, add(Segment::Shape::Barrier, *child, 0), true) : current;
      Segment* last = layOut(*child, before);
      if (hasBarriers) last = link(*last, add(Segment::Shape::Barrier, *child, 1));
      Segment& after = add(Segment::Shape::Straight, loop, current->position + 1);
      link(*current, after);
      current = link(*last, after);
    }
    if (&loop != engine_.loop) link(*current, first, true);
    return current;
  }

  Segment& homeOf(const Value* value) {
    return *homes_.at({value->loop, isForked(*value->loop) ? 0 : value->position});
  }

  Operation* append(Role role, Value* value, Segment& segment, std::vector<Operation*> operands = {}) {
    auto id = static_cast<unsigned>(engine_.operations.size());
    Operation& operation = engine_.operations.emplace_back(Operation{role, value, &segment, id, std::move(operands)});
    operation.timing = timingOf(operation, design_.stageNanos);
    if (role != Role::Steady) segment.operations.push_back(&operation);
    return &operation;
  }

  bool isFromMain(const Value* value) const {
    const Loop& own = *engine_.loop;
    return !engine_.isMain() && (!own.contains(value) || (value->kind == Kind::Phi && value->loop == &own));
  }

  // Makes the value one that other segments can get at.
  Value* keep(Value* value) {
    value = sourceOf(value);
    if (value->isConstant()) return value;
    if (isFromMain(value)) {
      bool varies = engine_.loop->parallelism->scope->contains(value);
      addOnce(varies ? engine_.arguments : engine_.uniforms, value);
    } else if (value->kind != Kind::Input && std::ranges::count(engine_.variables, value) == 0) {
      engine_.variables.push_back(value);
      append(Role::Write, value, homeOf(value), {compute(value)});
    }
    return value;
  }

  // From its variable, even in its own segment.
  Operation* fetch(Value* value, Segment& segment) {
    value = keep(value);
    bool isSteady = engine_.isMain() || value->isConstant() || std::ranges::count(engine_.uniforms, value) != 0;
    Operation*& known = fetched_[{value, &segment}];
    if (known == nullptr) known = append(isSteady ? Role::Steady : Role::Read, value, segment);
    return known;
  }

  Operation* use(Value* value, Segment& segment) {
    value = sourceOf(value);
    bool isElsewhere =
        value->isConstant() || value->kind == Kind::Input || isFromMain(value) || &homeOf(value) != &segment;
    return isElsewhere ? fetch(value, segment) : compute(value);
  }

  Operation* compute(Value* value) {
    if (auto known = computed_.find(value); known != computed_.end()) return known->second;
    Segment& home = homeOf(value);
    if (value->kind == Kind::Phi) {
      Role role = home.shape == Segment::Shape::Loop ? Role::Carry : Role::Merge;
      return computed_[value] = openPhis_.emplace_back(append(role, value, home, {fetch(value->initial(), home)}));
    }
    std::vector<Operation*> operands;
    for (Value* input : value->inputs) {
      bool isUnused = value->kind == Kind::Store && operands.size() == 3;  // Only a load needs the length.
      operands.push_back(use(isUnused ? value->index() : input, home));
    }
    return computed_[value] = append(Role::Compute, value, home, std::move(operands));
  }

  void addSinks(Segment& segment) {
    const Loop& loop = *segment.loop;
    if (segment.shape == Segment::Shape::Barrier) return;
    if (segment.shape == Segment::Shape::Loop) {
      segment.exit = append(Role::Exit, loop.repeats, segment, {use(loop.repeats, segment)});
    } else if (segment.alternative != nullptr) {
      Value* condition =
          segment.position < loop.children.size() ? loop.children[segment.position]->enters : loop.repeats;
      segment.branch = append(Role::Branch, condition, segment, {use(condition, segment)});
    }
    if (isForked(loop)) return addFork(segment);
    for (Value* effect : loop.effects) {
      if (effect->kind != Kind::Load && effect->position == segment.position) compute(effect);
    }
  }

  void addFork(Segment& segment) {
    Partitioner worker(design_, *segment.loop);
    worker.run();
    segment.forked = &worker.engine_;
    for (Value* uniform : worker.engine_.uniforms) keep(uniform);
    std::vector<Operation*> arguments;
    arguments.reserve(worker.engine_.arguments.size());
    for (Value* argument : worker.engine_.arguments) arguments.push_back(use(argument, segment));
    append(Role::Fork, segment.loop->repeats, segment, std::move(arguments));
  }

  void addEdges(Segment& segment) {
    for (Operation* operation : segment.operations) {
      for (size_t index = 0; index < operation->operands.size(); index++) {
        Operation* operand = operation->operands[index];
        int distance = operation->role == Role::Carry && index == 1 ? 1 : 0;
        if (operand->role != Role::Steady) segment.edges.push_back({operand, operation, distance, true});
      }
      if (segment.exit == nullptr) continue;
      // Only the last iteration writes a variable. One that began before the exit was known must leave no trace.
      if (operation->role == Role::Write) segment.edges.push_back({segment.exit, operation, 0, false});
      if (operation->role == Role::Fork || operation->computes(Kind::Store) || operation->computes(Kind::Fault) ||
          operation->computes(Kind::Allocate)) {
        segment.edges.push_back({segment.exit, operation, 1, false});
      }
    }
    std::vector<Value*> accesses;
    std::ranges::copy_if(segment.loop->effects, std::back_inserter(accesses), [&](Value* effect) {
      return effect->isAccess() && computed_.contains(effect) && computed_[effect]->segment == &segment;
    });
    for (auto [earlier, later, distance] :
         findDependences(accesses, segment.exit != nullptr ? segment.loop : nullptr)) {
      segment.edges.push_back({computed_[earlier], computed_[later], distance, false});
    }
  }

  Design& design_;
  Engine& engine_;
  std::map<std::pair<const Loop*, size_t>, Segment*> homes_;
  std::map<const Value*, Operation*> computed_;
  std::map<std::pair<const Value*, const Segment*>, Operation*> fetched_;
  std::vector<Operation*> openPhis_;
};

}  // namespace

void partition(Design& design) { Partitioner(design, design.dataflow.root()).run(); }

}  // namespace ferry::jit::rtl
