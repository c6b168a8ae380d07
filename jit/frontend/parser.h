// Builds the graph by interpreting bytecode abstractly. One Parser serves one method; inlining makes another.
//
// Paths that the profile has never seen, and checks that have never failed, become traps. A trap resumes the
// interpreter at the checkpoint: the first instruction after the last side effect. So neighbouring checks share a
// state.
#pragma once

#include <map>

#include <unordered_map>

#include "jit/frontend/block_map.h"
#include "jit/frontend/closed_world.h"
#include "jit/ir/emitter.h"
#include "vm/code/compile_broker.h"

namespace ferry::jit {

// Nothing if the method's control flow is beyond the parser.
std::optional<vm::Refusal> buildGraph(vm::Thread& thread, const vm::CompileRequest& request, const Target& target,
                                      Graph& graph);

// What all the parsers of one compilation share.
struct Compilation {
  vm::Thread& thread;
  const vm::CompileRequest& request;
  const Target& target;
  Graph& graph;
  std::unordered_map<Method*, std::unique_ptr<BlockMap>> blockMaps;
};

// A value that memory is known to hold.
struct KnownValue {
  Node* object;
  Node* index;
  AliasClass alias;
  Node* value;
  bool isFinal;  // Survives calls and loops.

  bool isAt(const KnownValue& other) const {
    return object == other.object && index == other.index && alias == other.alias;
  }
};

// One way of reaching an instruction. A long or double has null in its second slot.
struct Path {
  Block* block = nullptr;  // Null once the path has ended.
  std::vector<Node*> locals;
  std::vector<Node*> stack;
  std::vector<KnownValue> memory;
  gc::Counts uncounted;
  std::map<const Method*, int64_t> unprofiledBytecodes;
  FrameState* checkpoint = nullptr;
  uint32_t nodesBeforeCheckpoint = 0;
};

class Parser {
 public:
  using Arguments = std::vector<Node*>;  // One for each parameter, the receiver first.

  Parser(Compilation& compilation, Method& method, const BlockMap& map, Parser* caller, FrameState* callerState);

  // Parses the method that is being compiled.
  void parseRoot();

 private:
  friend class Intrinsics;

  struct LoopHeader {
    Block* block = nullptr;
    std::vector<Node*> localPhis;
    std::vector<Node*> stackPhis;
  };

  // parser.cpp: paths and states.
  // Stale once the path has been split, so nothing among an emitter's arguments may call `require`.
  Emitter out() { return {graph_, path_.block}; }
  bool speculates() const { return target_.speculates; }
  ClosedWorld* closedWorld() const { return target_.closedWorld; }
  bool isQuick() const { return target_.tier == vm::Tier::Quick; }
  // Quick code goes on with the interpreter's profile, since that is too short for the optimising tier.
  void tally(const uint32_t& count);
  void enterMethod(const Arguments& arguments);
  void enterLoopFromInterpreter(uint32_t bci);
  void parseBlocks();
  void parseBlock(uint32_t index);
  void parseInstructions(uint32_t index);
  // At a loop's header: at most how often it will still run, if its test compares constants and it is worth unrolling.
  std::optional<int64_t> fewTripsLeft() const;
  void beginLoop();
  void beginInstruction(uint32_t bci);
  void goTo(uint32_t bci);
  void takeBackEdge(LoopHeader& header);
  Path takePath();
  Path merge(std::vector<Path> paths);
  Node* mergeValues(Block* block, std::vector<Node*> values);
  // Goes on where the condition holds, and returns the other path.
  Path split(Node* condition, double probability);
  void count(uint64_t gc::Counts::* counter);
  void countAccess(Node* object, BasicType type, gc::Access access);
  void flushCounts();
  FrameState* captureState(const std::vector<Node*>& stack, const gc::Counts& uncounted);
  // To run the current instruction again.
  FrameState* stateBefore();
  // To go on with the operand stack as it is now.
  FrameState* stateAfter() { return captureState(path_.stack, path_.uncounted); }
  FrameState* checkpoint();
  void noteSideEffect() { path_.checkpoint = nullptr; }
  void trap(TrapReason reason);
  // A check that traps; null if the condition is known to hold.
  Node* speculate(Node* condition, TrapReason reason);
  // Makes the locals and operands that hold this value name the Pi instead.
  Node* refine(Node* value, Node* check, Facts facts);

  // parse_control.cpp
  void parseBranch();
  // A counted loop needs its test as a branch, even if the profile has never seen the loop end.
  bool isLoopTest() const;
  Node* branchToTrap(Node* condition, double trapProbability);
  void parseSwitch();
  void parseReturn();
  // The condition holds from here on, because of `check` or, with none, of a branch.
  void learnFrom(Node* condition, Node* check);
  bool hasHandlerOrLock() const;
  OnException whenExceptionIsRare() const { return hasHandlerOrLock() ? OnException::Deoptimize : OnException::Unwind; }
  bool expectsException() const { return closedWorld() == nullptr && (!speculates() || instruction_->has(vm::kThrew)); }
  // Makes a call node complete the current instruction, and gives it an exception edge if it needs one.
  Node* finishCall(Node* call, BasicType resultType);
  // A check that Java makes. `thrower` is the runtime function that throws if it fails.
  Node* require(Node* condition, const void* thrower, Arguments throwerArguments = {});
  bool isCaughtUnseen(const Class& exception) const;
  void throwException(Node* exception);
  void throwOutOfMethod(Node* exception);
  void releaseLock();

  // parse_bytecode.cpp
  void parseInstruction();
  void push(Node* value);
  Node* pop(Type type);
  void shuffleStack(size_t copied, size_t skipped);
  void parseArithmetic();
  void parseLinked();
  void parseConstant();

  // parse_memory.cpp
  Facts factsOf(std::string_view descriptor, const Class& context) const;
  Node* nonNull(Node* object);
  Node* checkedIndex(Node* array, Node* index);
  Node* load(Node* object, Node* index, MemoryAccess access, Facts facts = {});
  Node* store(Node* object, Node* index, MemoryAccess access, Node* value, bool isFinal = false);
  Node* emitAccess(Op op, Type type, Arguments inputs, MemoryAccess access);
  Node* readConstant(Node* object, size_t offset, BasicType type, uint8_t stableDimensions);
  Node* loadField(Node* object, const vm::Field& field);
  void forgetMemory(AliasClass alias = kAnyAlias);
  void parseFieldAccess();
  void parseElementLoad(BasicType type);
  void parseElementStore(BasicType type);
  void ensureInitialized(Class& type);
  Node* allocate(Op op, Class& type, Arguments inputs = {});
  void parseNew();
  void parseNewArray();
  void parseNewMultiArray();
  Node* cast(Node* object, Class& type, Node* check);
  void parseCheckCast();
  void parseMonitor();

  // parse_calls.cpp
  void parseInvoke();
  Arguments popArguments(std::string_view descriptor, bool hasReceiver);
  void parseUnlinkedDynamicCall();
  Node* requireInterface(Node* receiver, Class& interface);
  void callSelected(Method& resolved, Arguments arguments);
  Method* findOnlyTarget(Method& resolved, const Facts& receiver);
  void callByProfile(Method& resolved, const Arguments& arguments);
  void callByGuess(Method& resolved, const Arguments& arguments);
  // `receivers` have their runs, of `remaining` in all. If they are complete, any other class traps.
  void callByClass(Method& resolved, const Arguments& arguments,
                   const std::vector<std::pair<double, Class*>>& receivers, double remaining, bool isComplete);
  void callThroughTable(Method& resolved, const Arguments& arguments);
  void callLinker(Method& linker, Arguments arguments);
  void callDirect(Method& target, const Arguments& arguments);
  void emitCall(Node* method, Arguments arguments, std::string_view descriptor);
  Node* emitRuntimeCall(const void* function, Type type, Arguments arguments);
  bool ruleOutFinalizer(const Facts& receiver);
  bool isNestedTooDeeply(const Method& target, bool isForced) const;
  bool paysToInline(const Method& target, bool isForced) const;
  const BlockMap* mapIfWorthInlining(Method& target);
  const BlockMap* mapOf(Method& target);
  bool inlineInClosedWorld(Method& target, const Arguments& arguments);
  void inlineCall(Method& target, const BlockMap& map, const Arguments& arguments);

  Compilation& compilation_;
  const Target& target_;
  Graph& graph_;
  Method& method_;
  const BlockMap& map_;
  Parser* caller_;
  FrameState* callerState_;
  Node* lock_ = nullptr;
  bool skipsLock_ = false;  // A caller holds it.

  std::vector<std::vector<Path>> arrivals_;  // By block.
  std::vector<LoopHeader> loopHeaders_;
  std::vector<Path> returns_;  // Each has just the result on its stack, as `throws_` has the exception.
  std::vector<Path> throws_;

  Path path_;
  uint32_t blockIndex_ = 0;
  vm::Bytecode bytecode_{};
  vm::Instruction* instruction_ = nullptr;
  std::vector<Node*> stackBefore_;
  gc::Counts uncountedBefore_;
};

}  // namespace ferry::jit
