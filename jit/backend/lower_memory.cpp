// Fields and elements, allocation, and the words of the header.
#include "jit/backend/late_operations.h"
#include "jit/backend/lowering.h"
#include "jit/runtime/runtime_calls.h"

namespace ferry::jit {
namespace {

using llvm::AtomicOrdering;

constexpr unsigned kGsAddressSpace = 256;

}  // namespace

llvm::Type* Lowering::storedType(BasicType type) {
  return vm::stackType(type) == type ? typeOf(jit::typeOf(type)) : ir_.getIntNTy(8 << vm::sizeShift(type));
}

llvm::Value* Lowering::constantPointer(const void* address) {
  return ir_.CreateIntToPtr(ir_.getInt64(addressOf(address)), ir_.getPtrTy());
}

llvm::Value* Lowering::threadField(size_t offset) {
  return ir_.CreateIntToPtr(ir_.getInt64(offset), ir_.getPtrTy(kGsAddressSpace));
}

llvm::Value* Lowering::offsetBy(Value* base, size_t offset) {
  return ir_.CreateInBoundsPtrAdd(base, ir_.getInt64(offset));
}

llvm::LoadInst* Lowering::loadInternal(llvm::Type* type, Value* address) {
  llvm::LoadInst* load = ir_.CreateLoad(type, address);
  setAlias(load, kInternalAlias);
  load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(context_, {}));
  return load;
}

llvm::LoadInst* Lowering::loadShared(llvm::Type* type, Value* address) {
  llvm::LoadInst* load = ir_.CreateLoad(type, address, /*isVolatile=*/true);
  setAlias(load, kSharedAlias);
  return load;
}

void Lowering::setAlias(llvm::Instruction* access, MemoryKind alias) {
  if (alias == MemoryKind(kAnyAlias)) return;
  llvm::MDNode*& tag = aliasTags_[alias];
  if (tag == nullptr) {
    llvm::MDNode* type =
        metadata_.createTBAAScalarTypeNode(std::to_string(aliasTags_.size()), metadata_.createTBAARoot("java"));
    tag = metadata_.createTBAAStructTagNode(type, type, 0);
  }
  access->setMetadata(llvm::LLVMContext::MD_tbaa, tag);
}

llvm::Value* Lowering::slotOf(Node* access) {
  Value* object = valueOf(access->object());
  Value* index = valueOf(access->index());
  // Unsafe's base may be null, and its offset anything.
  if (access->access.isPinned && access->access.alias == kAnyAlias) return ir_.CreatePtrAdd(object, index);
  Value* first = offsetBy(object, access->access.offset);
  return access->index()->isConstant(0)
             ? first
             : ir_.CreateInBoundsGEP(ir_.getIntNTy(8 << access->access.indexShift), first, index);
}

llvm::Value* Lowering::lowerLoad(Node* node) {
  const MemoryAccess& access = node->access;
  llvm::LoadInst* load = ir_.CreateLoad(storedType(access.type), slotOf(node));
  setAlias(load, access.alias);
  if (access.isVolatile) {
    load->setAtomic(AtomicOrdering::SequentiallyConsistent);
  } else if (access.type == BasicType::Reference) {
    load->setAtomic(AtomicOrdering::Unordered);
  } else if (access.isPinned) {
    load->setAlignment(llvm::Align(1));
  }
  return widen(load, access.type);
}

bool Lowering::mayPublishNewObject(Node* store) const {
  Node* value = withoutPi(store->inputs[2]);
  return value->isAllocation() || (allocates_ && (value->op == Op::Phi || value->op == Op::Load));
}

llvm::Value* Lowering::lowerStore(Node* node) {
  const MemoryAccess& access = node->access;
  auto stored = [&](Node* value) { return ir_.CreateTruncOrBitCast(valueOf(value), storedType(access.type)); };
  Value* slot = slotOf(node);
  Value* found = nullptr;
  if (node->op == Op::CompareAndExchange) {
    found = ir_.CreateAtomicCmpXchg(slot, stored(node->inputs[3]), stored(node->inputs[2]), {},
                                    AtomicOrdering::SequentiallyConsistent, AtomicOrdering::SequentiallyConsistent);
    found = ir_.CreateExtractValue(found, 0);
  } else {
    llvm::StoreInst* store = ir_.CreateStore(stored(node->inputs[2]), slot);
    setAlias(store, access.alias);
    if (access.isVolatile) {
      store->setAtomic(AtomicOrdering::SequentiallyConsistent);
    } else if (access.type == BasicType::Reference) {
      // Whoever sees a new object sees its header and its final fields. On x86 this costs no instruction.
      store->setAtomic(mayPublishNewObject(node) ? AtomicOrdering::Release : AtomicOrdering::Unordered);
    } else if (access.isPinned) {
      store->setAlignment(llvm::Align(1));
    }
  }
  if (access.marksCard) emitMarkCard(ir_, slot);
  return found;
}

llvm::Value* Lowering::lowerStoreUnlessSilent(Node* store) {
  BasicBlock* stores = newBlock();
  BasicBlock* done = newBlock();
  ir_.CreateCondBr(valueOf(store->isSilent()), done, stores, unlikely_);
  ir_.SetInsertPoint(stores);
  lowerStore(store);
  ir_.CreateBr(done);
  ir_.SetInsertPoint(done);
  return nullptr;
}

// The buffer is zeroed already, so an object needs only its class word and its length.
llvm::Value* Lowering::lowerAllocation(Node* node) {
  const vm::Hub& hub = *node->subject->hub;
  Value* length = node->op == Op::NewArray ? valueOf(node->inputs[0]) : nullptr;
  Value* bytes = ir_.getInt64(hub.instanceBytes);
  if (length != nullptr) {
    bytes = ir_.CreateShl(ir_.CreateZExt(length, ir_.getInt64Ty()), hub.elementShift);
    bytes = ir_.CreateAnd(ir_.CreateAdd(bytes, ir_.getInt64(gc::kElementsOffset + gc::kObjectAlignment - 1)),
                          -gc::kObjectAlignment);
  }
  size_t buffer = offsetof(vm::ThreadState, allocationBuffer);
  Value* topField = threadField(buffer + offsetof(gc::AllocationBuffer, top));
  Value* top = loadShared(ir_.getInt64Ty(), topField);
  Value* newTop = ir_.CreateAdd(top, bytes);
  Value* limit = loadShared(ir_.getInt64Ty(), threadField(buffer + offsetof(gc::AllocationBuffer, limit)));
  BasicBlock* fast = newBlock();
  BasicBlock* slow = newBlock();
  BasicBlock* done = newBlock();
  ir_.CreateCondBr(ir_.CreateICmpULE(newTop, limit), fast, slow, likely_);

  ir_.SetInsertPoint(fast);
  auto storeShared = [&](Value* value, Value* address) {
    setAlias(ir_.CreateStore(value, address, /*isVolatile=*/true), kSharedAlias);
  };
  storeShared(newTop, topField);
  Value* memory = ir_.CreateIntToPtr(top, ir_.getPtrTy());
  storeShared(ir_.getInt32(hub.classWord()), memory);
  if (length != nullptr) storeShared(length, offsetBy(memory, gc::kLengthOffset));
  Outcomes outcomes{{emitAsObject(ir_, top), fast}};
  ir_.CreateBr(done);

  ir_.SetInsertPoint(slow);
  Value* type = ir_.getInt64(addressOf(node->subject));
  llvm::CallInst* object = length != nullptr
                               ? callRuntime(functionAddress(runtime::newArray), reference_, {type, length}, node)
                               : callRuntime(functionAddress(runtime::allocateInstance), reference_, {type}, node);
  object->addRetAttr(llvm::Attribute::NoAlias);
  object->addRetAttr(llvm::Attribute::NonNull);
  return finish(object, done, outcomes);
}

llvm::Value* Lowering::lowerMonitor(Node* node) {
  bool enters = node->op == Op::MonitorEnter;
  Value* object = valueOf(node->object());
  Value* free = ir_.getInt32(0);
  Value* mine = loadInternal(ir_.getInt32Ty(), threadField(offsetof(vm::ThreadState, lockWord)));
  Value* swap =
      ir_.CreateAtomicCmpXchg(offsetBy(object, gc::kLockOffset), enters ? free : mine, enters ? mine : free, {},
                              AtomicOrdering::SequentiallyConsistent, AtomicOrdering::SequentiallyConsistent);
  Value* swapped = ir_.CreateExtractValue(swap, 1);
  if (enters) {
    ifRare(ir_.CreateNot(swapped),
           [&] { callRuntime(functionAddress(runtime::monitorEnter), ir_.getVoidTy(), {object}, node); });
    return nullptr;
  }
  BasicBlock* done = newBlock();
  Outcomes outcomes;
  finishIf(swapped, ir_.getTrue(), done, outcomes, likely_);
  Value* wasOwner =
      callLeaf(functionAddress(runtime::monitorExit), ir_.getInt32Ty(), {object}, llvm::MemoryEffects::unknown());
  return finish(ir_.CreateIsNotNull(wasOwner), done, outcomes);
}

llvm::Value* Lowering::lowerIdentityHash(Value* object) {
  Value* status = loadShared(ir_.getInt32Ty(), offsetBy(object, gc::kStatusOffset));
  Value* hash = ir_.CreateLShr(status, gc::kStatusPayloadShift);
  BasicBlock* done = newBlock();
  Outcomes outcomes;
  finishIf(ir_.CreateAnd(ir_.CreateIsNull(ir_.CreateAnd(status, gc::kSideRecordBit)), ir_.CreateIsNotNull(hash)), hash,
           done, outcomes, likely_);
  return finish(callLeaf(functionAddress(runtime::identityHash), ir_.getInt32Ty(), {object},
                         llvm::MemoryEffects::inaccessibleMemOnly()),
                done, outcomes);
}

}  // namespace ferry::jit
