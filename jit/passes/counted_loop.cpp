#include "jit/passes/counted_loop.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

namespace ferry::jit {
namespace {

// A loop runs fewer than 2^32 times. Up to this growth, then, a value cannot wrap around in 64 bits unnoticed.
constexpr double kMaxGrowth = 0x1p31;
constexpr double kNotAffine = std::numeric_limits<double>::infinity();

Node* fitsInt(Emitter out, Node* value) {
  return out.equal(out.convert(out.convert(value, Type::Int), Type::Long), value);
}

}  // namespace

std::optional<CountedLoop> CountedLoop::make(Loop& loop, Preheader& preheader) {
  CountedLoop counted(preheader.graph, loop);
  if (std::ranges::none_of(loop.blocks, [&](Block* block) { return counted.adoptTest(block, preheader); }))
    return std::nullopt;
  for (Node* phi : std::vector(loop.header->phis)) {
    Node* step = phi->replacement == nullptr ? counted.findStep(phi) : nullptr;
    if (step != nullptr && step->inputs[1]->isConstant()) counted.widenCounter(phi);
  }
  preheader.graph.applyReplacements();
  return counted;
}

void CountedLoop::applyReplacements() {
  for (Node** node : {&end_, &isEmpty_, &lastIteration_, &counters_[0].stride}) *node = current(*node);
}

Node* CountedLoop::widenInvariant(Node* value) const {
  return value->type == Type::Long ? withoutPi(value) : before().convert(withoutPi(value), Type::Long);
}

Node* CountedLoop::findStep(Node* phi) const {
  if (phi->op != Op::Phi || phi->block != loop_->header || phi->type != Type::Int) return nullptr;
  Node* step = phi->inputs[1];
  bool isStep =
      (step->op == Op::Add || step->op == Op::Subtract) && step->inputs[0] == phi && isInvariant(step->inputs[1]);
  auto isSameStep = [&](Node* other) { return other->op == step->op && other->inputs == step->inputs; };
  return isStep && std::all_of(phi->inputs.begin() + 1, phi->inputs.end(), isSameStep) ? step : nullptr;
}

bool CountedLoop::adoptTest(Block* block, Preheader& preheader) {
  Node* branch = block->terminator;
  if (branch->op != Op::Branch || block->loop != loop_ || !loop_->runsInEveryIteration(block)) return false;
  bool staysIfTrue = loop_->contains(block->successors[0]);
  if (staysIfTrue == loop_->contains(block->successors[1])) return false;
  Node* condition = branch->inputs[0];
  bool isStrict = staysIfTrue != (condition->op == Op::Not);
  if (condition->op == Op::Not) condition = condition->inputs[0];
  if (condition->op != Op::Less) return false;

  // The test compares the counter, plus a constant, with the limit.
  bool isLimitOnRight = isInvariant(condition->inputs[1]);
  Node* limit = condition->inputs[isLimitOnRight ? 1 : 0];
  Node* phi = condition->inputs[isLimitOnRight ? 0 : 1];
  int64_t lead = 0;
  if ((phi->op == Op::Add || phi->op == Op::Subtract) && phi->inputs[1]->isConstant()) {
    lead = phi->op == Op::Add ? phi->inputs[1]->immediate : -phi->inputs[1]->immediate;
    phi = phi->inputs[0];
  }
  Node* step = findStep(phi);
  if (step == nullptr || !isInvariant(limit)) return false;
  ascends_ = isLimitOnRight == isStrict;
  int64_t direction = ascends_ ? 1 : -1;
  int64_t unitStep = step->op == Op::Add ? direction : -direction;
  if (step->inputs[1]->isConstant() && step->inputs[1]->immediate * unitStep <= 0) return false;
  bool cannotWrap = isStrict && lead == 0 && step->inputs[1]->isConstant(unitStep);
  if (!cannotWrap && !preheader.mayTrap(TrapReason::Hoisting)) return false;

  widenCounter(phi);
  const Counter& counter = counters_[0];
  auto plus = [&](Node* value, int64_t amount) {
    return preheader.binary(Op::Add, value, graph_->longConstant(amount));
  };
  Node* lastTested = plus(widenInvariant(limit), isStrict ? -direction : 0);
  if (!cannotWrap) {
    Node* zero = graph_->longConstant(0);
    preheader.require(ascends_ ? preheader.less(zero, counter.stride) : preheader.less(counter.stride, zero),
                      TrapReason::Hoisting);
    preheader.require(fitsInt(preheader, preheader.binary(Op::Add, lastTested, counter.stride)), TrapReason::Hoisting);
    if (lead != 0) preheader.require(fitsInt(preheader, plus(counter.wide->inputs[0], lead)), TrapReason::Hoisting);
  }
  test_ = branch;
  if (!staysIfTrue) std::swap(block->successors[0], block->successors[1]);
  body_ = block->successors[0];
  setEnd(plus(widenInvariant(limit), (isStrict ? 0 : direction) - lead));
  return true;
}

void CountedLoop::widenCounter(Node* phi) {
  Block* header = loop_->header;
  Node* step = phi->inputs[1];
  Node* stride = widenInvariant(step->inputs[1]);
  if (step->op == Op::Subtract) stride = before().emit(Op::Negate, Type::Long, {stride});
  Node* wide = graph_->newPhi(header, Type::Long, {widenInvariant(phi->inputs[0])});
  for (size_t edge = 1; edge < header->predecessors.size(); edge++) {
    wide->inputs.push_back(Emitter(*graph_, header->predecessors[edge]).emit(Op::Add, Type::Long, {wide, stride}, 1));
  }
  phi->replacement = header->prepend(graph_->newNode(Op::Convert, Type::Int, {wide}));
  counters_.push_back({phi->replacement, wide, stride});
}

void CountedLoop::setEnd(Node* end) {
  const Counter& counter = counters_[0];
  auto ordered = [&](Node* value) { return ascends_ ? std::pair(value, end) : std::pair(end, value); };
  end_ = end;
  test_->inputs[0] = Emitter(*graph_, test_->block).less(ordered(counter.wide).first, ordered(counter.wide).second);

  Emitter out = before();
  auto [low, high] = ordered(counter.wide->inputs[0]);
  isEmpty_ = out.lessOrEqual(high, low);
  Node* distance = out.binary(Op::Subtract, out.binary(Op::Subtract, high, low), graph_->longConstant(1));
  Node* speed = ascends_ ? counter.stride : out.emit(Op::Negate, Type::Long, {counter.stride});
  // Dividing by the larger of this and one is safe wherever it may be moved.
  if (!speed->isConstant()) speed = out.math(MathFunction::Max, Type::Long, {speed, graph_->longConstant(1)});
  lastIteration_ = out.binary(Op::Divide, distance, speed);
}

// At most how much the value changes when the tested counter moves by one.
double CountedLoop::growthOf(Node* value) const {
  value = withoutPi(value);
  if (isInvariant(value)) return 0;
  for (const Counter& counter : counters_) {
    if (value != counter.narrow && value != counter.wide) continue;
    return &counter == counters_.data() ? 1 : std::abs(static_cast<double>(counter.stride->immediate));
  }
  auto magnitude = [](Node* factor) {
    return factor->isConstant() ? std::abs(static_cast<double>(factor->immediate)) : kMaxGrowth;
  };
  Node* left = !value->inputs.empty() ? value->inputs.front() : nullptr;
  Node* right = !value->inputs.empty() ? value->inputs.back() : nullptr;
  switch (value->op) {
    case Op::Add:
    case Op::Subtract:
      if (!isInvariant(left) && !isInvariant(right) && left->op != Op::Convert && right->op != Op::Convert)
        return kNotAffine;
      return growthOf(left) + growthOf(right);
    case Op::Negate: return growthOf(left);
    case Op::Multiply:
      if (isInvariant(left)) std::swap(left, right);
      return isInvariant(right) ? growthOf(left) * magnitude(right) : kNotAffine;
    case Op::ShiftLeft:
      return right->isConstant() && right->immediate >= 0 && right->immediate < 32
                 ? std::ldexp(growthOf(left), static_cast<int>(right->immediate))
                 : kNotAffine;
    default: return kNotAffine;
  }
}

bool CountedLoop::isAffine(Node* value) const { return growthOf(value) <= kMaxGrowth; }

// The affine value in 64 bits.
Node* CountedLoop::evaluate(Emitter out, Node* value, const std::function<Node*(const Counter&)>& valueOf) const {
  value = withoutPi(value);
  if (isInvariant(value)) return widenInvariant(value);
  for (const Counter& counter : counters_) {
    if (value == counter.narrow || value == counter.wide) return valueOf(counter);
  }
  std::vector<Node*> inputs{evaluate(out, value->inputs[0], valueOf)};
  if (value->op != Op::Negate)
    inputs.push_back(value->op == Op::ShiftLeft ? value->inputs[1] : evaluate(out, value->inputs[1], valueOf));
  return out.emit(value->op, Type::Long, std::move(inputs));
}

Node* CountedLoop::isSkipped(const Block* where) {
  return body_->dominates(where) ? isEmpty_ : graph_->constant(Type::Condition, 0);
}

std::pair<Node*, Node*> CountedLoop::extremes(Node* value, const Block* where) {
  Emitter out = before();
  Node* last = lastIteration_;
  // What comes before the test runs once more than the body.
  if (!body_->dominates(where)) {
    last = out.emit(Op::Select, Type::Long,
                    {isEmpty_, graph_->longConstant(0), out.binary(Op::Add, last, graph_->longConstant(1))});
  }
  auto atFirst = [](const Counter& counter) { return counter.wide->inputs[0]; };
  auto atLast = [&](const Counter& counter) {
    return out.binary(Op::Add, atFirst(counter), out.binary(Op::Multiply, last, counter.stride));
  };
  return {evaluate(out, value, atFirst), evaluate(out, value, atLast)};
}

// A condition, before the loop, that makes this one hold in every iteration; null if there is none.
Node* CountedLoop::predicateFor(Node* condition, const Block* where) {
  bool isNegated = condition->op == Op::Not;
  Node* comparison = isNegated ? condition->inputs[0] : condition;
  bool isUnsigned = condition->op == Op::Below;
  if ((!isUnsigned && comparison->op != Op::Less) || comparison->inputs[0]->type != Type::Int) return nullptr;
  bool isBoundOnRight = isInvariant(comparison->inputs[1]);
  Node* value = comparison->inputs[isBoundOnRight ? 0 : 1];
  Node* bound = withoutPi(comparison->inputs[isBoundOnRight ? 1 : 0]);
  if (!isInvariant(bound) || !isAffine(value) || (isUnsigned && !isBoundOnRight)) return nullptr;

  Emitter out = before();
  auto holdsFor = [&](Node* extreme) {
    if (isUnsigned) return out.below(extreme, out.emit(Op::ZeroExtend, Type::Long, {bound}));
    Node* isLess = isBoundOnRight ? out.less(extreme, widenInvariant(bound)) : out.less(widenInvariant(bound), extreme);
    return out.binary(Op::And, fitsInt(out, extreme), isNegated ? out.negation(isLess) : isLess);
  };
  auto [first, last] = extremes(value, where);
  return out.binary(Op::Or, out.binary(Op::And, holdsFor(first), holdsFor(last)), isSkipped(where));
}

void CountedLoop::hoistRangeChecks(Preheader& preheader) {
  std::unordered_map<Node*, Node*> wideIndices;  // By the bounds check that they have passed.
  for (Block* block : loop_->blocks) {
    for (Node* node : std::exchange(block->nodes, {})) {
      block->nodes.push_back(node);
      if (node->op == Op::Pi && node->type == Type::Long && wideIndices.contains(node->inputs.back())) {
        node->inputs[0] = wideIndices[node->inputs.back()];
      }
      bool isCandidate = node->op == Op::Check && block->frequency >= preheader.block->frequency;
      std::optional<TrapReason> reason = isCandidate ? preheader.reasonIfHoisted(*node) : std::nullopt;
      Node* predicate = reason ? predicateFor(node->inputs[0], block) : nullptr;
      if (predicate == nullptr) continue;
      // The profile cannot tell of iterations that an early exit kept from happening.
      if (reason == TrapReason::Unreached) reason = TrapReason::Speculation;
      if (!preheader.mayTrap(*reason)) continue;
      node->replacement = preheader.require(predicate, *reason);
      if (node->inputs[0]->op != Op::Below) continue;
      wideIndices[node] = evaluate({*graph_, block}, node->inputs[0]->inputs[0], std::mem_fn(&Counter::wide));
    }
  }
  graph_->applyReplacements();
}

}  // namespace ferry::jit
