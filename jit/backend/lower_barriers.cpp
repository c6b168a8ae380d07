// Guards and counters. Card marks are among the late operations.
#include "jit/backend/lowering.h"
#include "jit/runtime/runtime_calls.h"

namespace ferry::jit {
namespace {

constexpr uint32_t kGroupAttempts = 2;

}  // namespace

// LLVM may merge two of these loads, but only if no safepoint lies between them: each clobbers all memory under a
// guard.
llvm::Value* Lowering::hasStatusBits(Value* object, uint32_t bits) {
  llvm::LoadInst* status = ir_.CreateLoad(ir_.getInt8Ty(), offsetBy(object, gc::kStatusOffset));
  status->setAtomic(llvm::AtomicOrdering::Unordered);
  setAlias(status, kStatusAlias);
  return ir_.CreateIsNotNull(ir_.CreateAnd(status, bits));
}

void Lowering::lowerGuard(Node* guard) {
  Values range = valuesOf(std::span(guard->inputs).first(3));
  range.push_back(ir_.getInt64(guard->immediate));
  auto test = [&] {
    ifRare(hasStatusBits(range[0], guard->immediate),
           [&] { callRuntime(functionAddress(runtime::openAccess), ir_.getVoidTy(), range, guard); });
  };
  if (guard->inputs[3]->isConstant(0)) {
    test();
  } else {
    ifRare(ir_.CreateNot(valueOf(guard->inputs[3])), test);
  }
}

llvm::Value* Lowering::lowerGuardGroup(Node* group) {
  std::vector<Values> ranges;
  Value* anyClosed = ir_.getFalse();
  for (size_t first = 0; first < group->inputs.size(); first += 4) {
    ranges.push_back(valuesOf(std::span(group->inputs).subspan(first, 4)));
    anyClosed = ir_.CreateOr(hasStatusBits(ranges.back()[0], group->inputs[first + 3]->immediate), anyClosed);
  }
  BasicBlock* done = newBlock();
  Outcomes outcomes;
  BasicBlock* fast = ir_.GetInsertBlock();
  finishIf(ir_.CreateNot(anyClosed), ir_.getTrue(), done, outcomes, likely_);

  // Opening one range may close another, so all are tested again, with no safepoint between the tests.
  llvm::PHINode* attempts = ir_.CreatePHI(ir_.getInt32Ty(), 2);
  attempts->addIncoming(ir_.getInt32(0), fast);
  Value* allOpen = ir_.getTrue();
  for (const Values& range : ranges) {
    Value* isOpen =
        callLeaf(functionAddress(runtime::isOpen), ir_.getInt32Ty(), range, llvm::MemoryEffects::readOnly());
    allOpen = ir_.CreateAnd(ir_.CreateIsNotNull(isOpen), allOpen);
  }
  finishIf(ir_.CreateOr(allOpen, ir_.CreateICmpEQ(attempts, ir_.getInt32(kGroupAttempts))), allOpen, done, outcomes);
  for (const Values& range : ranges) callRuntime(functionAddress(runtime::openRange), ir_.getVoidTy(), range, group);
  attempts->addIncoming(ir_.CreateAdd(attempts, ir_.getInt32(1)), ir_.GetInsertBlock());
  markLoop({ir_.CreateBr(attempts->getParent())}, /*isWorthUnrolling=*/false);
  return join(done, outcomes);
}

void Lowering::lowerWatch(Node* watch) {
  Values arguments = valuesOf(watch->inputs);
  arguments.push_back(ir_.getInt32(watch->immediate));
  ifRare(ir_.CreateIsNotNull(
             ir_.CreateAnd(loadShared(ir_.getInt8Ty(), offsetBy(arguments[0], gc::kStatusOffset)), gc::kSideRecordBit)),
         [&] {
           callLeaf(functionAddress(target_.watch), ir_.getVoidTy(), arguments,
                    llvm::MemoryEffects::inaccessibleMemOnly());
         });
}

void Lowering::lowerCount(Node* count) {
  Value* counter = threadField(offsetof(vm::ThreadState, counts) + count->immediate);
  llvm::LoadInst* before = ir_.CreateLoad(ir_.getInt64Ty(), counter);
  setAlias(before, kCountsAlias + count->immediate);
  setAlias(ir_.CreateStore(ir_.CreateAdd(before, valueOf(count->inputs[0])), counter), kCountsAlias + count->immediate);
}

}  // namespace ferry::jit
