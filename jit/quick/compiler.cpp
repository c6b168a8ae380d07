// The quick tier: one compilation, from bytecode to machine code, without LLVM.
#include "jit/passes/pipeline.h"
#include "jit/quick/generator.h"
#include "jit/runtime/run_target.h"

namespace ferry::jit::quick {
namespace {

constexpr size_t kMaxCodeBytes = 8 * kMiB;

class QuickCompiler final : public vm::Compiler {
 public:
  vm::CompileResult compile(vm::Thread& thread, const vm::CompileRequest& request) override {
    const Target target = targetOfRun(request);
    Graph graph;
    vm::CompileResult result = prepareGraph(thread, request, target, graph);
    if (std::holds_alternative<vm::Refusal>(result)) return result;
    vm::BlockedScope offHeap(thread);
    try {
      Generator generator(graph, target, *std::get<0>(result), {pointerAt<uint8_t>(buffer_.begin()), kMaxCodeBytes});
      if (std::optional<std::string> reason = generator.generate()) return vm::Refusal{*reason};
    } catch (const Xbyak::Error& error) {
      if (error != Xbyak::ERR_CODE_IS_TOO_BIG) requireNoFault(error.what(), *request.method);
      return vm::Refusal{"too-large"};
    }
    return result;
  }

 private:
  Reservation buffer_{kMaxCodeBytes};
};

}  // namespace
}  // namespace ferry::jit::quick

extern "C" ferry::vm::Compiler* ferryCreateCompiler() { return new ferry::jit::quick::QuickCompiler; }
