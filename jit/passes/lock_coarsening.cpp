// A monitor that is left and entered again at once, as by two synchronized methods in a row, is simply kept.
#include "jit/passes/passes.h"

namespace ferry::jit {

void coarsenLocks(Graph& graph) {
  for (Block* block : graph.blocks) {
    Node* exit = nullptr;
    for (Node* node : block->nodes) {
      if (node->op == Op::MonitorEnter && exit != nullptr && withoutPi(node->object()) == withoutPi(exit->object())) {
        node->replacement = exit->replacement = graph.constant(Type::Condition, 1);
      }
      // A state between the two would not know that the monitor is held.
      if (node->effect() > Effect::Reads || node->state != nullptr) exit = node->op == Op::MonitorExit ? node : nullptr;
    }
  }
  graph.applyReplacements();
}

}  // namespace ferry::jit
