#include "vm/threads/stack_walk.h"

#include "vm/bytecode/type_flow.h"
#include "vm/calls/decoded_code.h"
#include "vm/calls/known.h"
#include "vm/code/compiled_code.h"

namespace ferry::vm {
namespace {

constinit KnownClass reflectedMethodClass{"java/lang/reflect/Method"};
constinit KnownClass methodAccessorClass{"jdk/internal/reflect/MethodAccessorImpl"};

std::vector<uint32_t> findReferenceSlots(InterpretedFrame& frame) {
  FrameTypes types = frame.method->typeFlow().typesAt(frame.pc->bci, &frame.locals->bits, &frame.operands()->bits);
  std::vector<uint32_t> slots;
  for (uint32_t local = 0; local < types.locals.size(); local++) {
    if (types.locals[local] == SlotType::Reference) slots.push_back(local);
  }
  for (uint32_t depth = 0; depth < types.stack.size(); depth++) {
    if (types.stack[depth] == SlotType::Reference) slots.push_back(Scope::operandSlot(*frame.method, depth));
  }
  return slots;
}

void visitInterpretedRoots(InterpretedFrame& frame, gc::RootVisitor& visitor) {
  DecodedCode& code = *frame.method->decoded;
  auto [entry, isNew] = code.referenceSlots.try_emplace(frame.pc->bci);
  // Inside a subroutine, the answer depends on who called it.
  if (isNew || code.hasSubroutines) entry->second = findReferenceSlots(frame);
  for (uint32_t slot : entry->second) {
    if (frame.locals + slot < frame.sp) visitor.visit(&frame.locals[slot].ref);
  }
}

void visitCompiledRoots(const CompiledFrame& frame, gc::RootVisitor& visitor) {
  auto slotAt = [&](const MachineLocation& location) { return pointerAt<Address>(location.addressIn(frame.link)); };
  thread_local std::vector<RootPair> roots;
  frame.site.readRoots(roots);
  // A derived pointer is held as an offset while its base moves.
  for (const RootPair& pair : roots) {
    if (pair.derived != pair.base) *slotAt(pair.derived) -= *slotAt(pair.base);
  }
  for (const RootPair& pair : roots) visitor.visit(reinterpret_cast<Object**>(slotAt(pair.base)));
  for (const RootPair& pair : roots) {
    if (pair.derived != pair.base) *slotAt(pair.derived) += *slotAt(pair.base);
  }
}

}  // namespace

void walkStack(Thread& thread, const std::function<bool(CodePosition)>& visit) {
  auto visitScopes = [&](const CompiledFrame& frame) {
    return frame.site.forEachPosition([&](Method& method, uint32_t bci) { return visit({&method, bci}); });
  };
  bool wantsMore = true;
  for (Frame* frame = thread.topFrame; frame != nullptr && wantsMore; frame = frame->caller) {
    if (frame->kind == FrameKind::Compiled) {
      wantsMore = forEachCompiledFrame(thread, static_cast<CompiledFrames&>(*frame), visitScopes);
    } else if (frame->kind == FrameKind::Interpreted) {
      auto& interpreted = static_cast<InterpretedFrame&>(*frame);
      wantsMore = visit({interpreted.method, interpreted.pc->bci});
    } else if (frame->kind == FrameKind::Native) {
      wantsMore = visit({static_cast<MethodFrame&>(*frame).method, 0});
    }
  }
}

bool onlyPassesCallOn(const Method& method) {
  return method.has(kLambdaFormCompiled) || method.isLinker() || methodAccessorClass.isSupertypeOf(*method.holder) ||
         (reflectedMethodClass.isSupertypeOf(*method.holder) && method.name() == "invoke");
}

void visitStackRoots(Thread& thread, gc::RootVisitor& visitor) {
  for (Frame* frame = thread.topFrame; frame != nullptr; frame = frame->caller) {
    if (frame->kind == FrameKind::Compiled) {
      forEachCompiledFrame(thread, static_cast<CompiledFrames&>(*frame), [&](const CompiledFrame& compiled) {
        visitCompiledRoots(compiled, visitor);
        return true;
      });
      continue;
    }
    auto& methodFrame = static_cast<MethodFrame&>(*frame);
    visitor.visit(&methodFrame.lock);
    if (frame->kind == FrameKind::Interpreted) {
      visitInterpretedRoots(static_cast<InterpretedFrame&>(*frame), visitor);
      continue;
    }
    methodFrame.method->forEachArgument([&](BasicType type, int slot) {
      if (type == BasicType::Reference) visitor.visit(&methodFrame.locals[slot].ref);
    });
  }
}

}  // namespace ferry::vm
