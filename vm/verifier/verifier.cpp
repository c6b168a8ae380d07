#include "vm/verifier/verifier.h"

#include <algorithm>

#include "vm/bytecode/bytecode.h"
#include "vm/bytecode/type_flow.h"
#include "vm/verifier/methods.h"

namespace ferry::vm {
namespace {

using namespace verifier;

void checkStructure(const ClassFile& file, const MethodInfo& method) {
  if (std::optional<std::string> fault = checkCodeStructure(file, method)) reject("{}", *fault);
}

// Since Java 7 the bytes that align a switch's operands may be anything.
void checkSwitchPadding(Bytes code) {
  for (uint32_t bci = 0; bci < code.size(); bci = decodeBytecode(code, bci).nextBci) {
    auto opcode = static_cast<Opcode>(code[bci]);
    if (opcode != Opcode::tableswitch && opcode != Opcode::lookupswitch) continue;
    if (std::ranges::any_of(code.subspan(bci + 1, 3 - bci % 4), [](uint8_t byte) { return byte != 0; })) {
      reject("the switch at bci {} has padding that is not zero", bci);
    }
  }
}

void checkTypeFlow(const ClassFile& file, const MethodInfo& method) {
  auto analysis = TypeFlow::analyze(file, method);
  if (const auto* fault = std::get_if<std::string>(&analysis)) reject("{}", *fault);
}

// The collector analyses a method when it first meets it, and cannot refuse it then. So the rare method that verifies
// and might still be beyond TypeFlow is tried now.
void verifyMethod(TypeSystem& types, const MethodInfo& method, bool infers) {
  checkStructure(types.file(), method);
  if (types.file().majorVersion < classVersionOfJava(7)) checkSwitchPadding(method.code.bytecode);
  bool isUnusual = infers ? inferTypes(types, method) : checkAgainstStackMap(types, method);
  if (isUnusual || !TypeFlow::isSmall(method.code)) checkTypeFlow(types.file(), method);
}

template <typename Check>
std::optional<VerifyFault> checkMethod(const ClassFile& file, const MethodInfo& method, Check check) {
  try {
    if (!method.code.bytecode.empty()) check(method);
    return std::nullopt;
  } catch (const Rejection& rejection) {
    return VerifyFault{rejection.kind, fmt::format("{}.{}{}: {}", dottedName(file.name), method.name, method.descriptor,
                                                   rejection.message)};
  }
}

template <typename Check>
std::optional<VerifyFault> checkEachMethod(const ClassFile& file, Check check) {
  for (const MethodInfo& method : file.methods) {
    if (std::optional<VerifyFault> fault = checkMethod(file, method, check)) return fault;
  }
  return std::nullopt;
}

std::optional<VerifyFault> verifyEachMethod(TypeSystem& types, bool infers) {
  return checkEachMethod(types.file(), [&](const MethodInfo& method) { verifyMethod(types, method, infers); });
}

// JVMS 4.10: the stack maps of Java 6 may be missing or wrong, and then inference decides. `java` refuses one that
// cannot even be read, unless it first comes to a wrong one. Its order of methods is not fixed, so any wrong one
// counts.
std::optional<VerifyFault> verifyJava6(TypeSystem& types) {
  std::optional<VerifyFault> unreadable;
  for (const MethodInfo& method : types.file().methods) {
    std::optional<VerifyFault> fault =
        checkMethod(types.file(), method, [&](const MethodInfo& same) { verifyMethod(types, same, /*infers=*/false); });
    if (!fault) continue;
    if (fault->kind == VerifyFault::Kind::MissingClass) return fault;
    if (fault->kind == VerifyFault::Kind::Code) return verifyEachMethod(types, /*infers=*/true);
    if (!unreadable) unreadable = fault;
  }
  return unreadable;
}

}  // namespace

std::optional<VerifyFault> verifyClass(const Lineage& lineage, ClassSource& source) {
  TypeSystem types(lineage, source);
  if (types.file().majorVersion == classVersionOfJava(6)) return verifyJava6(types);
  return verifyEachMethod(types, /*infers=*/types.file().majorVersion < classVersionOfJava(6));
}

std::optional<VerifyFault> checkBasicTypes(const ClassFile& file) {
  return checkEachMethod(file, [&](const MethodInfo& method) {
    checkStructure(file, method);
    checkTypeFlow(file, method);
  });
}

}  // namespace ferry::vm
