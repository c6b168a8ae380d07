// Blocks, loops and their predicates.
#include <fmt/format.h>

#include "jit/rtl/lowering/lowering.h"
#include "jit/rtl/lowering/obstacles.h"
#include "jit/rtl/lowering/refusal.h"

namespace ferry::jit::rtl {

Lowering::Lowering(WholeMethod& whole, Builder& out)
    : whole_(whole), out_(out), memories_(whole, out.dataflow), traps_(findTraps(whole.graph)) {}

void Lowering::lower() {
  levels_.push_back({nullptr, &out_.dataflow.root()});
  lowerBody(whole_.graph.blocks);
  if (returnPaths_.empty()) throw Refusal{out_.line, "it never returns", "map the work of one round"};
  if (!results_.empty()) out_.dataflow.result = selectByPath(out_, returnPaths_, results_);
}

void Lowering::lowerBody(const std::vector<Block*>& blocks) {
  const jit::Loop* own = levels_.back().source;
  for (Block* block : blocks) {
    if (traps_[block->order] != nullptr) continue;
    if (block->loop == own) {
      lowerBlock(block);
    } else if (block->loop->header == block && block->loop->parent == own) {
      lowerLoop(*block->loop);
    }
  }
}

void Lowering::lowerLoop(const jit::Loop& source) {
  Block* header = source.header;
  Loop& outer = loop();
  const Predicate entry = edges_.at({source.preheader(), header});
  Loop& inner = out_.dataflow.loops.emplace_back();
  inner.parent = &outer;
  inner.line = out_.line = whole_.source.lineOf(*source.preheader()->terminator);
  inner.enters = conjunction(out_, entry);
  inner.counter = out_.pinned(Kind::Counter, bitsOf(Type::Int), {}, inner, 0);
  for (Node* phi : header->phis) define(phi, out_.phi(inner, valueOf(phi->inputs[0])));

  // It joins the children only at its end, so that what is hoisted out of it comes before it.
  levels_.push_back({&source, &inner});
  lowerBody(source.blocks);
  std::vector<Predicate> backEdges;
  for (Block* latch : std::span(header->predecessors).subspan(1)) backEdges.push_back(edges_.at({latch, header}));
  inner.repeats = conjunction(out_, disjunction(out_, backEdges));
  for (Node* phi : header->phis) values_[phi]->inputs.push_back(merge(header, phi, 1));
  levels_.pop_back();
  outer.children.push_back(&inner);

  std::vector<Predicate*> exits;
  for (Block* block : source.blocks) {
    for (Block* next : block->successors) {
      if (!source.contains(next) && traps_[next->order] == nullptr) exits.push_back(&edges_.at({block, next}));
    }
  }
  for (Predicate* exit : exits) {
    Value* isTaken = exits.size() > 1 ? out_.seenFrom(outer, conjunction(out_, *exit)) : nullptr;
    *exit = entry;
    if (isTaken != nullptr) exit->push_back(isTaken);
  }
}

void Lowering::lowerBlock(Block* block) {
  const jit::Loop* source = levels_.back().source;
  bool isHeader = source != nullptr && source->header == block;
  out_.line = whole_.source.lineOf(block->nodes.empty() ? *block->terminator : *block->nodes.front());
  if (isHeader || block == whole_.graph.entry) {
    predicate_.clear();
  } else if (block->predecessors.size() > 1 && isPassedWheneverItsDominatorIs(block)) {
    const Block* dominator = block->dominator;
    while (dominator->loop != source) dominator = dominator->dominator;
    predicate_ = predicates_[dominator];
  } else {
    std::vector<Predicate> paths;
    paths.reserve(block->predecessors.size());
    for (Block* from : block->predecessors) paths.push_back(edges_.at({from, block}));
    predicate_ = disjunction(out_, paths);
  }
  predicates_[block] = predicate_;
  for (Node* phi : isHeader ? std::vector<Node*>() : block->phis) define(phi, merge(block, phi, 0));
  for (Node* node : block->nodes) {
    out_.line = whole_.source.lineOf(*node);
    define(node, lowerNode(node));
  }
  lowerTerminator(block);
}

// Traps aside, and within one iteration. The dominator is the nearest that is in no inner loop.
bool Lowering::isPassedWheneverItsDominatorIs(const Block* block) const {
  const Block* dominator = block->dominator;
  while (dominator->loop != block->loop) dominator = dominator->dominator;
  std::set<const Block*> seen = {block};
  for (std::vector<const Block*> work = {dominator}; !work.empty();) {
    const Block* from = work.back();
    work.pop_back();
    if (from->terminator->op == Op::Return) return false;
    for (const Block* next : from->successors) {
      if (traps_[next->order] != nullptr) continue;
      if (block->loop != nullptr && (next == block->loop->header || !block->loop->contains(next))) return false;
      if (seen.insert(next).second) work.push_back(next);
    }
  }
  return true;
}

Value* Lowering::merge(const Block* block, const Node* phi, size_t firstInput) {
  std::vector<Predicate> paths;
  std::vector<Value*> values;
  for (size_t input = firstInput; input < phi->inputs.size(); input++) {
    paths.push_back(edges_.at({block->predecessors[input], block}));
    values.push_back(valueOf(phi->inputs[input]));
  }
  return selectByPath(out_, paths, values);
}

void Lowering::lowerTerminator(Block* block) {
  Node* terminator = block->terminator;
  const std::vector<Block*>& next = block->successors;
  out_.line = whole_.source.lineOf(*terminator);
  switch (terminator->op) {
    case Op::Jump: return leave(block, next[0], out_.truth(true));
    case Op::Switch: return lowerSwitch(block);
    case Op::Branch: {
      Value* condition = valueOf(terminator->inputs[0]);
      // After a fault nothing matters, so the other side needs no condition.
      auto unlessOtherTraps = [&](Value* own, const Block* other) {
        return traps_[other->order] != nullptr ? out_.truth(true) : own;
      };
      leave(block, next[0], unlessOtherTraps(condition, next[1]));
      return leave(block, next[1], unlessOtherTraps(out_.negation(condition), next[0]));
    }
    default:
      returnPaths_.push_back(predicate_);
      if (!terminator->inputs.empty()) results_.push_back(valueOf(terminator->inputs[0]));
  }
}

void Lowering::lowerSwitch(Block* block) {
  Value* key = valueOf(block->terminator->inputs[0]);
  Value* matchesAny = out_.truth(false);
  for (size_t row = 0; row < block->switchKeys.size(); row++) {
    Value* matches = out_.compare(Kind::Equal, key, out_.constant(key->bits, block->switchKeys[row]));
    matchesAny = out_.either(matchesAny, matches);
    leave(block, block->successors[row], matches);
  }
  leave(block, block->successors.back(), out_.negation(matchesAny));
}

void Lowering::leave(const Block* from, const Block* to, Value* condition) {
  if (const Node* trap = traps_[to->order]) {
    auto cold = whole_.coldPaths.find(trap);
    return faultIf(out_.both(isHere(), condition),
                   cold != whole_.coldPaths.end() ? cold->second + ", which hardware cannot do"
                                                  : whole_.source.lineOf(*trap).text() + ": it throws an exception");
  }
  Predicate& edge = edges_[{from, to}] = predicate_;
  if (!condition->isConstant(1)) edge.push_back(condition);
}

void Lowering::define(Node* node, Value* value) {
  values_[node] = value;
  if (value != nullptr && value->name.empty() && !value->isConstant()) value->name = whole_.source.nameOf(*node);
}

Value* Lowering::valueOf(Node* node) {
  node = withoutPi(node);
  if (node->isConstant()) return out_.constant(bitsOf(node->type), node->immediate);
  if (node->op == Op::ObjectConstant) return lowerObjectConstant(node);
  if (node->isSymbol())
    return out_.constant(bitsOf(Type::Int), vm::kernelTagOf(*std::get<HubSymbol>(node->symbol).type));
  return out_.seenFrom(loop(), values_.at(node));
}

Value* Lowering::addEffect(Kind kind, unsigned bits, std::vector<Value*> inputs, Loop& where) {
  return where.effects.emplace_back(out_.pinned(kind, bits, std::move(inputs), where, where.children.size()));
}

void Lowering::faultIf(Value* condition, const std::string& reason) {
  if (condition->isConstant(0)) return;
  std::vector<std::string>& reasons = out_.dataflow.faults;
  size_t index = std::ranges::find(reasons, reason) - reasons.begin();
  if (index == reasons.size()) reasons.push_back(reason);
  addEffect(Kind::Fault, 0, {condition}, loop())->immediate = index + 1;
}

void Lowering::faultHereIf(Value* condition, std::string_view what) {
  faultIf(out_.both(isHere(), condition), fmt::format("{}: {}", out_.line.text(), what));
}

}  // namespace ferry::jit::rtl
