#include "vm/verifier/verifier.h"

#include "vm/bytecode/type_flow.h"
#include "vm/verifier/methods.h"

namespace ferry::vm {
namespace {

using namespace verifier;

void checkStructure(const ClassFile& file, const MethodInfo& method) {
  if (std::optional<std::string> fault = checkCodeStructure(file, method)) reject("{}", *fault);
}

void checkTypeFlow(const ClassFile& file, const MethodInfo& method) {
  auto analysis = TypeFlow::analyze(file, method);
  if (const auto* fault = std::get_if<std::string>(&analysis)) reject("{}", *fault);
}

// The collector analyses a method when it first meets it, and cannot refuse it then. So the rare method that verifies
// and might still be beyond TypeFlow is tried now.
void verifyMethod(TypeSystem& types, const MethodInfo& method, bool infers) {
  checkStructure(types.file(), method);
  bool isUnusual = infers ? inferTypes(types, method) : checkAgainstStackMap(types, method);
  if (isUnusual || !TypeFlow::isSmall(method.code)) checkTypeFlow(types.file(), method);
}

template <typename Check>
std::optional<VerifyFault> checkEachMethod(const ClassFile& file, Check check) {
  for (const MethodInfo& method : file.methods) {
    try {
      if (!method.code.bytecode.empty()) check(method);
    } catch (const Rejection& rejection) {
      return VerifyFault{rejection.kind, fmt::format("{}.{}{}: {}", dottedName(file.name), method.name,
                                                     method.descriptor, rejection.message)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<VerifyFault> verifyClass(const Lineage& lineage, ClassSource& source) {
  TypeSystem types(lineage, source);
  const ClassFile& file = types.file();
  if (file.majorVersion >= classVersionOfJava(6)) {
    auto fault =
        checkEachMethod(file, [&](const MethodInfo& method) { verifyMethod(types, method, /*infers=*/false); });
    // JVMS 4.10: the stack maps of Java 6 may be missing or wrong.
    bool mayInfer = file.majorVersion == classVersionOfJava(6);
    if (!fault || !mayInfer || fault->kind == VerifyFault::Kind::MissingClass) return fault;
  }
  return checkEachMethod(file, [&](const MethodInfo& method) { verifyMethod(types, method, /*infers=*/true); });
}

std::optional<VerifyFault> checkBasicTypes(const ClassFile& file) {
  return checkEachMethod(file, [&](const MethodInfo& method) {
    checkStructure(file, method);
    checkTypeFlow(file, method);
  });
}

}  // namespace ferry::vm
