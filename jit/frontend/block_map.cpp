#include "jit/frontend/block_map.h"

#include <algorithm>
#include <functional>
#include <map>

#include "vm/bytecode/monitor_balance.h"

namespace ferry::jit {
namespace {

// A basic block, and the number of enclosing loops whose current iteration is still being peeled.
using Copy = std::pair<uint32_t, size_t>;
using Follow = std::function<Copy(Copy from, uint32_t to)>;

std::vector<BytecodeBlock> orderBlocks(const vm::ControlFlow& flow, Copy entry, const Follow& follow) {
  enum class Mark : uint8_t { New, Open, Done };
  std::map<Copy, Mark> marks;
  std::map<Copy, std::vector<Copy>> edges;
  std::vector<Copy> postorder;
  std::function<void(Copy)> visit = [&](Copy copy) {
    marks[copy] = Mark::Open;
    const vm::BasicBlock& block = flow.blocks()[copy.first];
    for (const std::vector<uint32_t>* targets : {&block.handlers, &block.successors}) {
      for (uint32_t target : *targets) {
        Copy next = follow(copy, target);
        if (targets == &block.handlers && marks[next] == Mark::Open) continue;
        edges[copy].push_back(next);
        if (marks[next] == Mark::New) visit(next);
      }
    }
    marks[copy] = Mark::Done;
    postorder.push_back(copy);
  };
  visit(entry);

  std::map<Copy, uint32_t> positions;
  std::ranges::reverse(postorder);
  for (Copy copy : postorder) positions.emplace(copy, positions.size());
  std::vector<BytecodeBlock> blocks(postorder.size());
  for (uint32_t position = 0; position < blocks.size(); position++) {
    blocks[position].code = &flow.blocks()[postorder[position].first];
    for (Copy next : edges[postorder[position]]) {
      blocks[position].successors.push_back(positions[next]);
      blocks[positions[next]].predecessors.push_back(position);
      if (positions[next] <= position) blocks[positions[next]].isLoopHeader = true;
    }
  }
  return blocks;
}

// Which blocks are in the header's loop; nothing if the loop can be entered other than through it.
std::optional<std::vector<bool>> findLoopBody(const std::vector<BytecodeBlock>& blocks, uint32_t header) {
  std::vector<bool> body(blocks.size());
  body[header] = true;
  std::vector<uint32_t> work;
  std::ranges::copy_if(blocks[header].predecessors, std::back_inserter(work),
                       [&](uint32_t from) { return from > header; });
  while (!work.empty()) {
    uint32_t block = work.back();
    work.pop_back();
    if (block < header) return std::nullopt;
    if (body[block]) continue;
    body[block] = true;
    work.insert(work.end(), blocks[block].predecessors.begin(), blocks[block].predecessors.end());
  }
  return body;
}

void describeLoop(vm::Method& method, std::vector<BytecodeBlock>& blocks, uint32_t header,
                  const std::vector<bool>& body) {
  vm::Bytes code = method.code().bytecode;
  std::vector<bool> written(method.code().maxLocals);
  double exits = 0;
  double iterations = 0;
  for (uint32_t index = header; index < blocks.size(); index++) {
    if (!body[index]) continue;
    blocks[header].loopBlocks.push_back(index);
    const vm::BasicBlock& block = *blocks[index].code;
    vm::Bytecode bytecode{};
    for (uint32_t bci = block.startBci; bci < block.endBci; bci = bytecode.nextBci) {
      bytecode = vm::decodeBytecode(code, bci);
      vm::LocalAccess access = vm::localAccessOf(bytecode.opcode);
      if (access.writes) std::fill_n(written.begin() + bytecode.operand, access.slots, true);
    }
    if (vm::opcodeInfo(bytecode.opcode).flow != vm::Flow::Branch) continue;
    vm::BranchCounts counts = method.decoded.load()->at(block.lastBci).branch;
    if (iterations == 0) iterations = static_cast<double>(counts.taken) + counts.notTaken;
    for (uint32_t successor : blocks[index].successors) {
      uint32_t bci = blocks[successor].code->startBci;
      if (!body[successor] && bci == static_cast<uint32_t>(bytecode.operand)) exits += counts.taken;
      if (!body[successor] && bci == bytecode.nextBci) exits += counts.notTaken;
    }
  }
  constexpr double kGuessedIterations = 10;
  blocks[header].localsWrittenInLoop = std::move(written);
  blocks[header].iterationsPerEntry =
      iterations == 0 ? kGuessedIterations : std::max(1.0, iterations / std::max(exits, 1.0));
}

struct EnclosingLoop {
  uint32_t header;
  std::vector<bool> contains;  // By basic block.
};

// Outermost first.
std::vector<EnclosingLoop> findEnclosingLoops(const vm::ControlFlow& flow, uint32_t entry) {
  std::vector<BytecodeBlock> blocks = orderBlocks(flow, {0, 0}, [](Copy, uint32_t to) { return Copy{to, 0}; });
  auto basicIndex = [&](size_t index) { return static_cast<uint32_t>(blocks[index].code - flow.blocks().data()); };
  size_t entryIndex = std::ranges::find(blocks, &flow.blocks()[entry], &BytecodeBlock::code) - blocks.begin();
  std::vector<EnclosingLoop> loops;
  for (uint32_t header = 0; header < blocks.size(); header++) {
    std::optional<std::vector<bool>> body = blocks[header].isLoopHeader ? findLoopBody(blocks, header) : std::nullopt;
    if (!body || basicIndex(header) == entry || entryIndex == blocks.size() || !(*body)[entryIndex]) continue;
    EnclosingLoop loop{basicIndex(header), std::vector<bool>(flow.blocks().size())};
    for (size_t index = 0; index < blocks.size(); index++) loop.contains[basicIndex(index)] = (*body)[index];
    loops.push_back(std::move(loop));
  }
  return loops;
}

}  // namespace

std::unique_ptr<BlockMap> BlockMap::build(vm::Method& method, uint32_t entryBci) {
  std::unique_ptr<BlockMap> map(new BlockMap(method.code()));
  if (map->flow_.hasSubroutines() || !vm::balancesMonitors(method.holder->pool(), method.code())) return nullptr;
  uint32_t entry = map->flow_.blockIndexAt(entryBci);
  std::vector<EnclosingLoop> enclosing =
      entry != 0 ? findEnclosingLoops(map->flow_, entry) : std::vector<EnclosingLoop>();
  map->blocks = orderBlocks(map->flow_, {entry, enclosing.size()}, [&](Copy from, uint32_t to) {
    size_t peeled = 0;
    while (peeled < from.second && enclosing[peeled].contains[to] && enclosing[peeled].header != to) peeled++;
    return Copy{to, peeled};
  });
  for (uint32_t header = 0; header < map->blocks.size(); header++) {
    if (!map->blocks[header].isLoopHeader) continue;
    std::optional<std::vector<bool>> body = findLoopBody(map->blocks, header);
    if (!body) return nullptr;
    map->hasLoops_ = true;
    describeLoop(method, map->blocks, header, *body);
  }
  return map;
}

std::optional<uint32_t> BlockMap::successorAt(uint32_t from, uint32_t bci) const {
  for (uint32_t successor : blocks[from].successors) {
    if (blocks[successor].code->startBci == bci) return successor;
  }
  return std::nullopt;
}

bool BlockMap::onlyThrows(const vm::Code& code, uint32_t index) const {
  std::vector<bool> isReached(blocks.size());
  isReached[index] = true;
  for (uint32_t next = index; next < blocks.size(); next++) {
    const BytecodeBlock& block = blocks[next];
    if (!isReached[next] || vm::decodeBytecode(code.bytecode, block.code->lastBci).opcode == vm::Opcode::athrow)
      continue;
    if (block.code->successors.empty()) return false;
    for (uint32_t successor : block.successors) {
      if (successor <= next) return false;
      isReached[successor] = true;
    }
  }
  return true;
}

}  // namespace ferry::jit
