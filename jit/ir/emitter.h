// Adds nodes to the end of a block, folding those whose result is known.
#pragma once

#include "jit/ir/graph.h"

namespace ferry::jit {

// The node that a pure one always equals; null if there is none but itself. Adds nothing to any block.
Node* fold(Graph& graph, const Node& node);

class Emitter {
 public:
  Emitter(Graph& graph, Block* block) : graph(graph), block(block) {}

  Node* append(Node* node);
  Node* emit(Op op, Type type, std::vector<Node*> inputs = {}, int64_t immediate = 0);
  Node* emit(Op op, Type type, std::vector<Node*> inputs, Symbol symbol);

  Node* binary(Op op, Node* left, Node* right) { return emit(op, left->type, {left, right}); }
  Node* convert(Node* value, Type type) { return emit(Op::Convert, type, {value}); }
  Node* narrow(Node* value, BasicType type);
  Node* math(MathFunction function, Type type, std::vector<Node*> inputs) {
    return emit(Op::Math, type, std::move(inputs), static_cast<int64_t>(function));
  }

  Node* negation(Node* condition) { return emit(Op::Not, Type::Condition, {condition}); }
  Node* equal(Node* left, Node* right);
  Node* less(Node* left, Node* right);
  Node* lessOrEqual(Node* left, Node* right) { return negation(less(right, left)); }
  Node* below(Node* left, Node* right) { return emit(Op::Below, Type::Condition, {left, right}); }
  Node* isNull(Node* reference) { return equal(reference, graph.constant(Type::Reference, 0)); }
  Node* instanceOf(Node* object, Class& type, bool resultForNull);

  // With no check, the facts hold because of the branches that lead here.
  Node* pi(Node* value, Node* check, Facts facts);
  // Null if the condition is known to hold.
  Node* check(Node* condition, FrameState* state, TrapReason reason);

  // Each ends the block.
  Node* terminate(Op op, std::vector<Node*> inputs = {});
  void jump(Block* target);
  Block* addSuccessor(double frequency);

  Graph& graph;
  Block* block;
};

}  // namespace ferry::jit
