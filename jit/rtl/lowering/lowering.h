// From the JIT's graph to a dataflow. This is if-conversion: each block gets a predicate, which says whether the
// current iteration of its loop passes through it.
#pragma once

#include "jit/rtl/dataflow/predicate.h"
#include "jit/rtl/lowering/memories.h"

namespace ferry::jit::rtl {

class Lowering {
 public:
  Lowering(WholeMethod& whole, Builder& out);

  // Throws a Refusal.
  void lower();

 private:
  // A loop that is being lowered. The first is the method.
  struct Level {
    const jit::Loop* source;
    Loop* loop;
  };

  // lower_control.cpp
  Loop& loop() const { return *levels_.back().loop; }
  void lowerBody(const std::vector<Block*>& blocks);
  void lowerLoop(const jit::Loop& source);
  void lowerBlock(Block* block);
  bool isPassedWheneverItsDominatorIs(const Block* block) const;
  Value* merge(const Block* block, const Node* phi, size_t firstInput);
  void lowerTerminator(Block* block);
  void lowerSwitch(Block* block);
  void leave(const Block* from, const Block* to, Value* condition);
  void define(Node* node, Value* value);
  Value* valueOf(Node* node);
  Value* isHere() { return conjunction(out_, predicate_); }
  Value* addEffect(Kind kind, unsigned bits, std::vector<Value*> inputs, Loop& where);
  void faultIf(Value* condition, const std::string& reason);
  void faultHereIf(Value* condition, std::string_view what);

  // lower_arithmetic.cpp
  Value* lowerNode(Node* node);
  Value* lowerIntegers(Op op, Value* left, Value* right);
  Value* lowerFloats(Op op, Value* left, Value* right);
  Value* lowerConversion(Node* node);
  Value* lowerMath(Node* node);
  Value* lowerThreeWay(Node* node);
  void lowerCheck(Node* node);

  // lower_memory.cpp
  std::optional<std::string> hostPathOf(Node* node);
  bool isThereInTypicalCall(Node* object);
  Value* hostInput(const std::string& path, unsigned bits);
  Value* lowerObjectConstant(Node* node);
  Value* lowerLoad(Node* node);
  Value* loadCell(Node* node, Value* index);
  Value* lookUp(Node* array, BasicType type, Value* index);
  Value* loadHeader(Memory& memory, Value* object);
  Value* lengthOf(Node* array);
  void lowerStore(Node* node);
  Value* lowerAllocation(Node* node);
  Value* lowerInstanceOf(Node* node);

  WholeMethod& whole_;
  Builder& out_;
  Memories memories_;
  std::vector<const Node*> traps_;  // By block.
  std::vector<Level> levels_;
  std::map<const Node*, Value*> values_;
  std::map<const Block*, Predicate> predicates_;
  // In terms of the loop that is being lowered. An edge into a trap has none.
  std::map<std::pair<const Block*, const Block*>, Predicate> edges_;
  Predicate predicate_;  // Of the current block.
  std::vector<Predicate> returnPaths_;
  std::vector<Value*> results_;
};

unsigned bitsOf(Type type);

}  // namespace ferry::jit::rtl
