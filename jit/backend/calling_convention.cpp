// The function that tries the convention is the *probe*:
//
//   probe(method, integers..., doubles..., one more integer, one more double):
//     seen.framePointer = clobberRegisters()
//     seen.returnAddressSlot = where the probe's return address lies
//     seen.arguments = all the arguments
//     return kResult
//
// It has arguments for every register and for two stack slots, and all of them must live through the call.
#include "jit/backend/calling_convention.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <numeric>

#include "jit/backend/code_generator.h"
#include "jit/backend/linker.h"
#include "vm/code/compiled_calls.h"

namespace ferry::jit {
namespace {

constexpr size_t kIntegerRegisters = std::tuple_size_v<decltype(vm::MachineArguments::integers)>;
constexpr size_t kFloatRegisters = std::tuple_size_v<decltype(vm::MachineArguments::floats)>;
constexpr size_t kStackSlots = 2;
// Neither is likely to be in a register by chance.
constexpr uint64_t kFirstArgument = 0x1234'5678'9abc'de00;
constexpr uint64_t kResult = 0x0fed'cba9'8765'4321;

using Arguments = std::array<uint64_t, 1 + kIntegerRegisters + kFloatRegisters + kStackSlots>;

struct Observations {
  Address framePointer;
  Address returnAddressSlot;
  Arguments arguments;
};

// Overwrites every register that a compiled method may, and returns its caller's frame pointer.
extern "C" void ferryClobberRegisters();
asm(R"(
  .pushsection .text
ferryClobberRegisters:
  .irp register, rbx, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
    xor %\register, %\register
  .endr
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    pxor %xmm\number, %xmm\number
  .endr
  mov %rbp, %rax
  ret
  .popsection
  .globl ferryClobberRegisters
  .hidden ferryClobberRegisters
)");

llvm::Function& buildProbe(llvm::Module& module, llvm::CallingConv::ID convention, Observations& seen) {
  llvm::IRBuilder<> ir(module.getContext());
  auto pointerTo = [&](auto* target) {
    return ir.CreateIntToPtr(ir.getInt64(reinterpret_cast<Address>(target)), ir.getPtrTy());
  };
  std::vector<llvm::Type*> parameters(1 + kIntegerRegisters, ir.getInt64Ty());
  parameters.insert(parameters.end(), kFloatRegisters, ir.getDoubleTy());
  parameters.insert(parameters.end(), {ir.getInt64Ty(), ir.getDoubleTy()});
  llvm::Function& probe = *createMethodFunction(module, llvm::FunctionType::get(ir.getInt64Ty(), parameters, false));
  probe.setCallingConv(convention);

  ir.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", &probe));
  llvm::CallInst* call =
      ir.CreateCall(llvm::FunctionType::get(ir.getInt64Ty(), false), pointerTo(&ferryClobberRegisters));
  call->setCallingConv(convention);
  ir.CreateStore(call, pointerTo(&seen.framePointer));
  ir.CreateStore(ir.CreateIntrinsic(llvm::Intrinsic::addressofreturnaddress, {ir.getPtrTy()}, {}),
                 pointerTo(&seen.returnAddressSlot));
  for (llvm::Argument& argument : probe.args())
    ir.CreateStore(&argument, pointerTo(&seen.arguments[argument.getArgNo()]));
  ir.CreateRet(ir.getInt64(kResult));
  return probe;
}

uint64_t callProbe(Address entry, const Arguments& arguments) {
  const uint64_t* integers = &arguments[1];
  const uint64_t* floats = integers + kIntegerRegisters;
  const uint64_t* stack = floats + kFloatRegisters;
  vm::MachineArguments registers;
  std::copy(integers, floats, registers.integers.begin());
  std::copy(floats, stack, registers.floats.begin());
  return vm::ferryCallCompiled(entry, pointerAt<vm::Method>(arguments[0]), &registers, stack, kStackSlots);
}

std::string faultSaying(const std::string& detail) {
  return "the calling convention of LLVM " LLVM_VERSION_STRING " is not the one in vm/code/compiled_calls.h: " +
         detail + ". Run with --jit=quick to do without LLVM.";
}

}  // namespace

llvm::Function* createMethodFunction(llvm::Module& module, llvm::FunctionType* type) {
  llvm::Function* function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, "method", module);
  function->setCallingConv(kMethodConvention);
  function->setDoesNotThrow();
  function->addFnAttr("frame-pointer", "all");
  function->addFnAttr("no-realign-stack");
  return function;
}

llvm::Expected<std::optional<std::string>> findConventionFault(CodeGenerator& generator, Linker& linker,
                                                               llvm::CallingConv::ID convention) {
  Observations seen{};
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module = generator.newModule(context);
  llvm::Expected<LinkedFunction> probe = linker.link(*generator.generate(buildProbe(*module, convention, seen)));
  if (!probe) return probe.takeError();

  Arguments arguments;
  std::iota(arguments.begin(), arguments.end(), kFirstArgument);
  uint64_t result = callProbe(probe->entry, arguments);
  for (size_t index = 0; index < arguments.size(); index++) {
    if (seen.arguments[index] == arguments[index]) continue;
    return faultSaying("argument " + std::to_string(index) +
                       " is passed in another place, or is kept in a register across a call");
  }
  if (result != kResult) return faultSaying("the result is not in rax");
  if (seen.framePointer + offsetof(vm::FrameLink, returnAddress) != seen.returnAddressSlot)
    return faultSaying("rbp does not point just below the return address");
  return std::nullopt;
}

}  // namespace ferry::jit
