// Functions written in LLVM's IR go through the code generator and the linker, and are then called.
#include "jit/backend/linker.h"

#include <doctest/doctest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>
#include <malloc.h>

#include <thread>

#include "jit/backend/calling_convention.h"
#include "jit/backend/code_generator.h"
#include "tests/unit/backend/fake_vm.h"

namespace ferry::jit {
namespace {

// It has a constant, and LLVM turns `frem` into a call of the C library.
constexpr const char* kRemainder = R"(
  define double @f(double %x) nounwind {
    %remainder = frem double %x, 2.5
    ret double %remainder
  })";

// LLVM's options can be set only once in a process.
CodeGenerator& generator() {
  static CodeGenerator generator;
  return generator;
}

std::unique_ptr<llvm::object::ObjectFile> generate(const char* text) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module = llvm::parseAssemblyString(text, error, context);
  REQUIRE_MESSAGE(module.get() != nullptr, error.getMessage().str());
  return generator().generate(*module->getFunction("f"));
}

LinkedFunction link(Linker& linker, const char* text) { return llvm::cantFail(linker.link(*generate(text))); }

std::string failureOf(Linker& linker, const char* text) {
  return llvm::toString(linker.link(*generate(text)).takeError());
}

double call(const LinkedFunction& function, double argument) {
  return reinterpret_cast<double (*)(double)>(function.entry)(argument);
}

TEST_CASE("linked code reaches its constants and the C library") {
  Linker linker;
  CHECK(call(link(linker, kRemainder), 8.5) == 1.0);
}

TEST_CASE("the range of the code takes in the bytes before its entry") {
  Linker linker;
  LinkedFunction function = link(linker, "define void @f() nounwind prefix i128 7 { ret void }");
  CHECK(function.code.begin % vm::kCodeGranuleBytes == 0);
  CHECK(*pointerAt<uint8_t>(function.code.begin) == 7);
  CHECK(function.entry == function.code.begin + 16);
  CHECK(function.code.end == function.entry + 1);
}

TEST_CASE("stack maps take no room in the code cache") {
  Linker linker;
  LinkedFunction function = link(linker, R"(
    define void @f() nounwind {
      call void (i64, i32, ...) @llvm.experimental.stackmap(i64 0, i32 0)
      ret void
    })");
  CHECK(vm::usedCodeBytes() == vm::kCodeGranuleBytes);
}

TEST_CASE("each function is freed alone, with its constants") {
  Linker linker;
  LinkedFunction first = link(linker, kRemainder);
  size_t bytesOfOne = vm::usedCodeBytes();
  LinkedFunction second = link(linker, kRemainder);
  CHECK(vm::usedCodeBytes() == 2 * bytesOfOne);
  first.memory.reset();
  CHECK(vm::usedCodeBytes() == bytesOfOne);
  CHECK(call(second, 8.5) == 1.0);
  second.memory.reset();
  CHECK(vm::usedCodeBytes() == 0);
}

TEST_CASE("a full cache is reported by name, and linking works again once there is room") {
  Linker linker;
  vm::codeCacheLooksFull = true;
  CHECK(failureOf(linker, kRemainder) == vm::kCodeCacheIsFull);
  vm::codeCacheLooksFull = false;
  CHECK(call(link(linker, kRemainder), 8.5) == 1.0);
}

TEST_CASE("a missing symbol is reported by name, and leaves no memory taken") {
  Linker linker;
  std::string failure = failureOf(linker, R"(
    declare void @nowhere()
    define void @f() nounwind {
      call void @nowhere()
      ret void
    })");
  CHECK(failure.find("nowhere") != std::string::npos);
  CHECK(vm::usedCodeBytes() == 0);
}

TEST_CASE("nothing piles up as functions are linked, refused and freed") {
  constexpr size_t kRounds = 300;
  Linker linker;
  auto heapBytesAfterRounds = [&] {
    for (size_t round = 0; round < kRounds; round++) {
      vm::codeCacheLooksFull = true;
      failureOf(linker, kRemainder);
      vm::codeCacheLooksFull = false;
      link(linker, kRemainder);
    }
    return mallinfo2().uordblks;
  };
  size_t before = heapBytesAfterRounds();
  // The least that malloc hands out is 32 bytes, so one block lost in each round would show.
  CHECK(heapBytesAfterRounds() < before + kRounds * 16);
}

TEST_CASE("one thread frees while another links") {
  constexpr size_t kFunctions = 200;
  Linker linker;
  std::vector<LinkedFunction> old;
  old.reserve(kFunctions);
  for (size_t count = 0; count < kFunctions; count++) old.push_back(link(linker, kRemainder));
  std::atomic<size_t> started = 0;
  std::thread freeing([&] {
    for (size_t index = 0; index < kFunctions; index++) {
      started.wait(index);
      old[index].memory.reset();
    }
  });
  for (size_t count = 0; count < kFunctions; count++) {
    std::unique_ptr<llvm::object::ObjectFile> object = generate(kRemainder);
    started++;
    started.notify_one();
    CHECK(call(llvm::cantFail(linker.link(*object)), 8.5) == 1.0);
  }
  freeing.join();
  CHECK(vm::usedCodeBytes() == 0);
}

TEST_CASE("the convention of methods is the one that the VM's stubs assume") {
  Linker linker;
  CHECK(llvm::cantFail(findConventionFault(generator(), linker, kMethodConvention)).value_or("") == "");
  CHECK(vm::usedCodeBytes() == 0);
}

TEST_CASE("a full cache is no fault of the convention") {
  Linker linker;
  vm::codeCacheLooksFull = true;
  llvm::Error error = findConventionFault(generator(), linker, kMethodConvention).takeError();
  vm::codeCacheLooksFull = false;
  CHECK(llvm::toString(std::move(error)) == vm::kCodeCacheIsFull);
}

TEST_CASE("another convention is found out") {
  Linker linker;
  std::optional<std::string> fault = llvm::cantFail(findConventionFault(generator(), linker, llvm::CallingConv::C));
  CHECK(fault.value_or("").find("argument 0 is passed in another place") != std::string::npos);
}

}  // namespace
}  // namespace ferry::jit
