// A Box stands for a call of valueOf. It hides the test for a cached box from escape analysis, which would see a merge.
#include "jit/ir/emitter.h"
#include "jit/passes/passes.h"
#include "vm/loading/box_cache.h"

namespace ferry::jit {
namespace {

// Moves all that follows the node, and the block's ways out, to a new block. The node itself is dropped.
Block* splitAt(Graph& graph, Node* node) {
  Block* head = node->block;
  Block* tail = graph.newBlock(head->frequency);
  auto position = std::ranges::find(head->nodes, node);
  tail->nodes.assign(position + 1, head->nodes.end());
  head->nodes.erase(position, head->nodes.end());
  tail->terminator = head->terminator;
  tail->successors = std::exchange(head->successors, {});
  tail->switchKeys = std::exchange(head->switchKeys, {});
  tail->forEachNode([&](Node* moved) { moved->block = tail; });
  for (Block* successor : tail->successors) std::ranges::replace(successor->predecessors, head, tail);
  return tail;
}

void expand(Graph& graph, const Target& target, Node* box) {
  Node* value = box->inputs[0];
  Node* cache = box->inputs[1];
  Emitter head(graph, box->block);
  Block* tail = splitAt(graph, box);
  auto append = [&](Emitter& out, Op op, Type type, std::vector<Node*> inputs, MemoryAccess access) {
    Node* node = out.emit(op, type, std::move(inputs));
    node->access = access;
    if (op == Op::New || target.hasGuards) {
      node->state = box->state;
      node->snapshots = box->snapshots;
      node->onException = box->onException;
    }
    return node;
  };
  Node* index = head.binary(Op::Subtract, value->type == Type::Long ? value : head.convert(value, Type::Long),
                            graph.longConstant(vm::kLowestCachedBox));
  head.terminate(Op::Branch,
                 {head.below(index, head.convert(head.emit(Op::ArrayLength, Type::Int, {cache}), Type::Long))});

  Emitter cached(graph, head.addSuccessor(tail->frequency / 2));
  Node* shared = append(cached, Op::Load, Type::Reference, {cache, cached.pi(index, nullptr, {})},
                        accessToElements(BasicType::Reference));
  cached.jump(tail);

  Emitter made(graph, head.addSuccessor(tail->frequency / 2));
  Node* fresh = append(made, Op::New, Type::Reference, {}, {});
  fresh->subject = box->subject;
  fresh->facts = box->facts;
  append(made, Op::Store, Type::Void, {fresh, graph.longConstant(0), value}, valueOfBox(*box));
  made.jump(tail);

  box->replacement = graph.newPhi(tail, Type::Reference, {shared, fresh});
  box->replacement->facts = box->facts;
}

}  // namespace

MemoryAccess valueOfBox(const Node& box) {
  const vm::Field& field = *box.subject->findDeclaredField("value");
  return {.type = field.type, .isFinal = true, .offset = field.offset, .alias = aliasOf(field)};
}

void expandBoxes(Graph& graph, const Target& target) {
  std::vector<Node*> boxes;
  graph.forEachNode([&](Node* node) {
    if (node->op == Op::Box) boxes.push_back(node);
    if (node->op != Op::Load || withoutPi(node->object())->op != Op::Box) return;
    Node* box = withoutPi(node->object());
    if (node->access.alias == valueOfBox(*box).alias) node->replacement = box->inputs[0];
  });
  if (boxes.empty()) return;
  for (Node* box : boxes) expand(graph, target, box);
  graph.analyzeControlFlow();
  graph.applyReplacements();
}

}  // namespace ferry::jit
