// The bytecode verifier of JVMS 4.10: type checking against stack maps, and type inference for files that have none.
//
// Invariant: code that passes cannot use a value as a type that it does not have, and TypeFlow can analyse it. As the
// specification has it, an interface type promises nothing: invokeinterface checks its receiver when it runs.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/classfile/class_file.h"

namespace ferry::vm {

struct Ancestor {
  const ClassFile* file;
  const void* loader;  // Tells run-time packages apart.
};

// A class, and then its superclasses up to Object.
using Lineage = std::vector<Ancestor>;

// The classes that the one being verified can see.
class ClassSource {
 public:
  // Empty if the class cannot be loaded. A name is asked for once, and only when a verdict depends on it.
  virtual Lineage load(std::string_view name) = 0;

 protected:
  ~ClassSource() = default;
};

struct VerifyFault {
  enum class Kind : uint8_t {
    Code,          // A VerifyError.
    StackMap,      // A ClassFormatError.
    MissingClass,  // The source knows why.
  };

  Kind kind;
  std::string message;  // Names the class, the method, the bci and the reason.
};

// Verifies the first class of the lineage, and stops at its first fault.
std::optional<VerifyFault> verifyClass(const Lineage& lineage, ClassSource& source);

// Only what the collector and the compiler rely on, which tells references from primitives but not class from class.
std::optional<VerifyFault> checkBasicTypes(const ClassFile& file);

}  // namespace ferry::vm
