// Marks the instructions that start a block, cuts the code there, then adds the edges.
#include "vm/bytecode/control_flow.h"

#include <algorithm>
#include <utility>

#include "vm/bytecode/bytecode.h"

namespace ferry::vm {
namespace {

constexpr uint32_t kNoBlock = UINT32_MAX;

// Indexed by bci, up to and including the end of the code.
std::vector<bool> findBlockStarts(const Code& code) {
  std::vector<bool> startsBlock(code.bytecode.size() + 1);
  startsBlock[0] = true;
  for (uint32_t bci = 0; bci < code.bytecode.size();) {
    Bytecode instruction = decodeBytecode(code.bytecode, bci);
    forEachTarget(code.bytecode, instruction, [&](uint32_t target) { startsBlock[target] = true; });
    bci = instruction.nextBci;
    if (opcodeInfo(instruction.opcode).flow != Flow::Next) startsBlock[bci] = true;
  }
  for (const ExceptionHandler& handler : code.handlers) {
    for (uint32_t bci : {handler.startBci, handler.endBci, handler.handlerBci}) startsBlock[bci] = true;
  }
  return startsBlock;
}

}  // namespace

ControlFlow::ControlFlow(const Code& code) {
  std::vector<bool> startsBlock = findBlockStarts(code);
  for (uint32_t bci = 0; bci < code.bytecode.size(); bci = blocks_.back().endBci) {
    if (startsBlock[bci]) blocks_.emplace_back().startBci = bci;
    Bytecode instruction = decodeBytecode(code.bytecode, bci);
    blocks_.back().lastBci = bci;
    blocks_.back().endBci = instruction.nextBci;
    hasSubroutines_ |= instruction.opcode == Opcode::jsr || instruction.opcode == Opcode::ret;
  }
  addSuccessors(code.bytecode);
  addHandlers(code);
}

uint32_t ControlFlow::blockIndexAt(uint32_t bci) const {
  auto block = std::partition_point(blocks_.begin(), blocks_.end(),
                                    [&](const BasicBlock& candidate) { return candidate.endBci <= bci; });
  return static_cast<uint32_t>(block - blocks_.begin());
}

void ControlFlow::addSuccessors(Bytes code) {
  std::vector<uint32_t> returnSites;
  for (uint32_t index = 1; hasSubroutines_ && index < blocks_.size(); index++) {
    if (decodeBytecode(code, blocks_[index - 1].lastBci).opcode == Opcode::jsr) returnSites.push_back(index);
  }

  std::vector<uint32_t> lastPredecessor(blocks_.size(), kNoBlock);
  for (uint32_t index = 0; index < blocks_.size(); index++) {
    BasicBlock& block = blocks_[index];
    auto addEdge = [&](uint32_t successor) {
      if (lastPredecessor[successor] != index) block.successors.push_back(successor);
      lastPredecessor[successor] = index;
    };
    Bytecode last = decodeBytecode(code, block.lastBci);
    Flow flow = opcodeInfo(last.opcode).flow;
    if ((flow == Flow::Next || flow == Flow::Branch) && index + 1 < blocks_.size()) addEdge(index + 1);
    if (flow == Flow::SubroutineReturn) block.successors = returnSites;
    forEachTarget(code, last, [&](uint32_t target) { addEdge(blockIndexAt(target)); });
  }
}

void ControlFlow::addHandlers(const Code& code) {
  for (const ExceptionHandler& handler : code.handlers) {
    uint32_t handlerIndex = blockIndexAt(handler.handlerBci);
    blocks_[handlerIndex].isHandler = true;
    uint32_t end = blockIndexAt(handler.endBci - 1) + 1;
    for (uint32_t index = blockIndexAt(handler.startBci); index < end; index++) {
      blocks_[index].handlers.push_back(handlerIndex);
    }
  }
  std::vector<uint32_t> lastCovered(code.handlers.empty() ? 0 : blocks_.size(), kNoBlock);
  for (uint32_t index = 0; index < lastCovered.size(); index++) {
    std::erase_if(blocks_[index].handlers,
                  [&](uint32_t handler) { return std::exchange(lastCovered[handler], index) == index; });
  }
}

}  // namespace ferry::vm
