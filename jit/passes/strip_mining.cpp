// A poll in a loop keeps LLVM from vectorising it, and ends the life of every guard. So a long loop becomes two:
//
//   preheader -> outer: poll -> strip: end = min(end, counter + kStripLength) -> header: counter < end? -> body
//                  ^                                                               | no
//                  +------------------- yes -- done: counter < the real end? <-----+
#include <algorithm>

#include "jit/passes/counted_loop.h"

namespace ferry::jit {
namespace {

constexpr int64_t kStripLength = 4096;
// A loop is taken to be short if its profile is this far below the most that may run without a poll.
constexpr int64_t kMaxShortLength = 1 << 16;
constexpr double kShortAverage = kMaxShortLength / 16.0;

}  // namespace

bool CountedLoop::removePoll(Preheader& preheader) {
  std::vector<Node*>& nodes = loop_->header->nodes;
  Node* poll = *std::ranges::find(nodes, Op::Poll, &Node::op);
  // Each strip starts with the header, which the strip before it has already run as far as the test.
  auto isRepeatable = [&](Node* node) {
    return node == poll || node->op == Op::Check || node->effect() <= Effect::Reads;
  };
  bool canRepeatHeader = test_->block == loop_->header && std::ranges::all_of(nodes, isRepeatable);
  Node* isShort = preheader.less(lastIteration_, graph_->longConstant(kMaxShortLength));
  bool seemsShort = !isShort->isConstant(0) && preheader.iterationsPerEntry() < kShortAverage;
  if (isShort->isConstant(1) || (seemsShort && preheader.mayTrap(TrapReason::LongLoop))) {
    preheader.require(isShort, TrapReason::LongLoop);
  } else if (canRepeatHeader) {
    stripMine(poll);
  } else {
    return false;
  }
  std::erase(nodes, poll);
  return true;
}

void CountedLoop::stripMine(Node* poll) {
  Block* header = loop_->header;
  Block* preheader = loop_->preheader();
  Block* exit = header->successors[1];
  double strips = preheader->frequency + header->frequency / kStripLength;
  Emitter outer(*graph_, graph_->newBlock(strips));
  Emitter(*graph_, preheader).jump(outer.block);

  std::map<Node*, Node*> atStripStart;
  for (Node* phi : header->phis) {
    phi->inputs[0] = atStripStart[phi] = graph_->newPhi(outer.block, phi->type, {phi->inputs[0], phi});
  }
  for (const Counter& counter : counters_)
    atStripStart[counter.narrow] = outer.convert(counter.wide->inputs[0], Type::Int);
  Node* outerPoll = outer.emit(Op::Poll, Type::Void);
  outerPoll->state = graph_->newState(*poll->state);
  outerPoll->snapshots = poll->snapshots;
  outerPoll->forEachStateValue([&](Node*& value) {
    if (atStripStart.contains(value)) value = atStripStart[value];
  });
  Node* entry = outer.emit(Op::LoopEntry, Type::Void);
  entry->state = outerPoll->state;
  entry->snapshots = outerPoll->snapshots;
  outer.terminate(Op::Jump);
  outer.block->successors = {header};
  header->predecessors[0] = outer.block;

  header->successors.pop_back();
  Emitter done(*graph_, Emitter(*graph_, header).addSuccessor(strips));
  done.terminate(Op::Branch, test_->inputs);
  Emitter(*graph_, done.addSuccessor(strips - preheader->frequency)).jump(outer.block);
  done.block->successors.push_back(exit);
  exit->predecessors = {done.block};

  const Counter& counter = counters_[0];
  Node* length = outer.binary(Op::Multiply, counter.stride, graph_->longConstant(kStripLength));
  Node* stripEnd = outer.binary(Op::Add, counter.wide->inputs[0], length);
  setEnd(outer.math(ascends_ ? MathFunction::Min : MathFunction::Max, Type::Long, {end_, stripEnd}));
}

}  // namespace ferry::jit
