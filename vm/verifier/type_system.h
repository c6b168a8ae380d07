// The types that one class names, and how they relate. A class is loaded only when its name does not settle a question.
#pragma once

#include <map>
#include <memory_resource>
#include <span>
#include <string>
#include <unordered_map>

#include "vm/classfile/descriptor.h"
#include "vm/verifier/rejection.h"
#include "vm/verifier/type.h"

namespace ferry::vm::verifier {

// A method's parameters, and its result; or a field's type, as a result. Void is Top.
struct Signature {
  std::span<const Type> parameters;
  Type result;
};

class TypeSystem {
 public:
  TypeSystem(const Lineage& lineage, ClassSource& source);

  const ClassFile& file() const { return *lineage_.front().file; }
  Type thisClass() const { return thisClass_; }
  Type object() const { return object_; }
  Type throwable() const { return throwable_; }

  // "java/lang/String" or "[I".
  Type named(std::string_view name);
  Type ofDescriptor(std::string_view descriptor);
  Type ofClassConstant(uint16_t index);
  static Type primitiveArray(BasicType element);
  // The constant is a field, a method or a call site.
  const Signature& signatureOfConstant(uint16_t index);
  Signature signatureOf(std::string_view descriptor);

  bool isAssignable(Type from, Type to) { return from == to || isProperlyAssignable(from, to); }
  // The most exact type that both are assignable to. Loads nothing.
  Type join(Type left, Type right, Budget& budget);

  // Null counts as an array of anything.
  static bool isArray(Type type) { return type.dimensions() > 0 || type == Kind::Null; }
  // Nothing unless it is an array of references.
  static std::optional<Type> referenceComponentOf(Type array);

  // JVMS 4.10.1.8: whether this class may use the member only on its own instances.
  bool isProtectedElsewhere(const MemberReference& member, bool isField) const;
  bool isInstanceOfThisClass(Type type);

  // "an int", "java.lang.String[]"
  std::string describe(Type type) const;

 private:
  struct Name {
    std::string_view text;
    Lineage lineage;  // Empty until it is needed.
  };

  bool isProperlyAssignable(Type from, Type to);
  bool isNamedAssignable(Type from, Type to);
  const Lineage& lineageOf(Type type);
  std::vector<Type> alternativesOf(Type type) const;

  const Lineage& lineage_;
  ClassSource& source_;
  std::pmr::monotonic_buffer_resource arena_;
  std::vector<Name> names_;
  std::pmr::unordered_map<std::string_view, uint32_t> numbersOfNames_{&arena_};
  std::vector<std::optional<Signature>> constants_;  // By pool index.
  // A set is sorted, and has lost the dimensions that all its members share.
  std::vector<const std::vector<Type>*> sets_;
  std::map<std::vector<Type>, uint32_t> numbersOfSets_;
  Type object_;
  Type throwable_;
  Type thisClass_;
};

}  // namespace ferry::vm::verifier
