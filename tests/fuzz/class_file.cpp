// Whatever parses must be safe to list and to verify, and whatever verifies must be within reach of every analysis.
#include "vm/classfile/class_file.h"

#include <deque>

#include "gc/base/assert.h"
#include "vm/bytecode/disassembler.h"
#include "vm/bytecode/liveness.h"
#include "vm/bytecode/monitor_balance.h"
#include "vm/bytecode/null_message.h"
#include "vm/bytecode/type_flow.h"
#include "vm/classfile/vm_annotations.h"
#include "vm/verifier/verifier.h"

namespace ferry::vm {
namespace {

// Every class exists, as an interface, so that most assignments pass and verification goes far.
class AnyClass final : public ClassSource {
 public:
  Lineage load(std::string_view name) override {
    ClassFile& file = files_.emplace_back();
    file.name = name;
    file.flags = kInterface;
    return {{&file, nullptr}};
  }

 private:
  std::deque<ClassFile> files_;
};

void analyze(const ClassFile& file, const MethodInfo& method) {
  auto analysis = TypeFlow::analyze(file, method);
  FERRY_ASSERT(analysis.index() == 0);
  Liveness liveness(method.code);
  balancesMonitors(file.pool, method.code);
  uint32_t bci = 0;
  while (bci < method.code.bytecode.size() / 2) bci = decodeBytecode(method.code.bytecode, bci).nextBci;
  if (bci == method.code.bytecode.size() || !std::get<0>(analysis).isReachable(bci)) return;
  std::get<0>(analysis).typesAt(bci);
  describeNullAccess(file, method, bci);
  file.lineNumber(method, bci);
}

void readForOffloading(const ClassFile& file, const MethodInfo& method) {
  Bytes annotations = method.attributes.find(file.pool, "RuntimeVisibleAnnotations");
  readVmAnnotations(file.pool, annotations);
  readAnnotationText(file.pool, annotations, "Lferry/Offload;");
  readAnnotationDouble(file.pool, annotations, "Lferry/Requires;", "error");
  file.parameterNames(method);
}

void check(Bytes bytes) {
  ParsedClassFile parsed = parseBorrowedClassFile(bytes, Trust::Untrusted);
  if (parsed.index() != 0) return;
  const ClassFile& file = *std::get<0>(parsed);
  disassemble(file);
  for (const MethodInfo& method : file.methods) readForOffloading(file, method);
  AnyClass source;
  if (verifyClass({{&file, nullptr}}, source)) return;
  for (const MethodInfo& method : file.methods) {
    if (!method.code.bytecode.empty()) analyze(file, method);
  }
}

}  // namespace
}  // namespace ferry::vm

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ferry::vm::check({data, size});
  return 0;
}
