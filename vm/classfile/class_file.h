// A class file that has passed the format checks of JVMS 4.8. Every view points into its bytes.
//
// Invariant: each constant's references, and each index kept here, are in range and of the right tag, so readers
// need no checks. The operands inside bytecode are not covered.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "vm/classfile/byte_reader.h"

namespace ferry::vm {

using Bytes = std::span<const uint8_t>;

// The major version that a Java release writes, from Java 1.1 (45) on.
constexpr uint16_t classVersionOfJava(int release) { return static_cast<uint16_t>(44 + release); }

constexpr uint16_t kOldestClassVersion = classVersionOfJava(1);
constexpr uint16_t kNewestClassVersion = classVersionOfJava(17);

enum AccessFlag : uint16_t {
  kPublic = 0x0001,
  kPrivate = 0x0002,
  kProtected = 0x0004,
  kStatic = 0x0008,
  kFinal = 0x0010,
  kSuper = 0x0020,
  kSynchronized = 0x0020,
  kVolatile = 0x0040,
  kBridge = 0x0040,
  kTransient = 0x0080,
  kVarargs = 0x0080,
  kNative = 0x0100,
  kInterface = 0x0200,
  kAbstract = 0x0400,
  kStrict = 0x0800,
  kSynthetic = 0x1000,
  kAnnotation = 0x2000,
  kEnum = 0x4000,
  kModule = 0x8000,
};

// The JDK's annotations that speak to the VM. They count only in the JDK's own classes, which is the VM's to decide.
enum VmAnnotation : uint8_t {
  kCallerSensitive = 1 << 0,
  kHidden = 1 << 1,
  kForceInline = 1 << 2,
  kDontInline = 1 << 3,
  kStable = 1 << 4,
  kLambdaFormCompiled = 1 << 5,
};

enum class ConstantTag : uint8_t {
  Unusable = 0,
  Utf8 = 1,
  Integer = 3,
  Float = 4,
  Long = 5,
  Double = 6,
  Class = 7,
  String = 8,
  Fieldref = 9,
  Methodref = 10,
  InterfaceMethodref = 11,
  NameAndType = 12,
  MethodHandle = 15,
  MethodType = 16,
  Dynamic = 17,
  InvokeDynamic = 18,
  Module = 19,
  Package = 20,
};

enum class ReferenceKind : uint8_t {
  GetField = 1,
  GetStatic,
  PutField,
  PutStatic,
  InvokeVirtual,
  InvokeStatic,
  InvokeSpecial,
  NewInvokeSpecial,
  InvokeInterface,
};

struct NameAndType {
  std::string_view name;
  std::string_view descriptor;
};

struct MemberReference {
  uint16_t classIndex;
  std::string_view name;
  std::string_view descriptor;
};

struct MethodHandleReference {
  ReferenceKind kind;
  uint16_t memberIndex;
};

struct DynamicReference {
  uint16_t bootstrapIndex;
  std::string_view name;
  std::string_view descriptor;
};

// Text is in the class file's modified UTF-8.
class ConstantPool {
 public:
  uint16_t size() const { return static_cast<uint16_t>(offsets_.size()); }
  // Unusable for index 0, for the second half of a long or double, and past the end.
  ConstantTag tag(uint16_t index) const {
    if (index >= offsets_.size() || offsets_[index] == 0) return ConstantTag::Unusable;
    return static_cast<ConstantTag>(bytes_[offsets_[index]]);
  }

  std::string_view utf8(uint16_t index) const {
    return {reinterpret_cast<const char*>(body(index) + 2), loadU2(body(index))};
  }
  // The text behind a Class, String or MethodType.
  std::string_view text(uint16_t index) const;
  // An Integer or Float (zero-extended), a Long or a Double.
  uint64_t bits(uint16_t index) const;
  NameAndType nameAndType(uint16_t index) const;
  MemberReference member(uint16_t index) const;
  MethodHandleReference methodHandle(uint16_t index) const;
  DynamicReference dynamic(uint16_t index) const;
  // Whether ldc or a bootstrap method can take the constant.
  bool isLoadable(uint16_t index) const;
  // The descriptor of the value that a loadable constant gives.
  std::string_view valueDescriptor(uint16_t index) const;

 private:
  friend class AttributeTable;
  friend class ConstantPoolParser;

  // What follows the entry's tag.
  const uint8_t* body(uint16_t index) const { return bytes_ + offsets_[index] + 1; }

  uint16_t majorVersion_ = 0;
  const uint8_t* bytes_ = nullptr;
  std::vector<uint32_t> offsets_;  // Of each entry's tag; 0 where unusable.
};

struct Attribute {
  std::string_view name;
  Bytes data;
};

// Attributes are kept as the file has them, from their count on, and searched on demand: few are ever read.
class AttributeTable {
 public:
  AttributeTable() = default;
  explicit AttributeTable(const uint8_t* start) : start_(start) {}

  // The data of the first attribute of that name; a span with a null data() if there is none. An attribute
  // that is newer than the file's version has no meaning there and has not been checked, so it is never found.
  Bytes find(const ConstantPool& pool, std::string_view name) const;
  std::vector<Attribute> all(const ConstantPool& pool) const;

 private:
  const uint8_t* start_ = nullptr;
};

struct ExceptionHandler {
  uint16_t startBci;
  uint16_t endBci;
  uint16_t handlerBci;
  uint16_t catchType;  // 0 catches everything.

  bool covers(uint32_t bci) const { return startBci <= bci && bci < endBci; }
};

struct Code {
  uint16_t maxStack = 0;
  uint16_t maxLocals = 0;
  Bytes bytecode;  // Empty for abstract and native methods.
  std::vector<ExceptionHandler> handlers;
  AttributeTable attributes;
};

struct MemberInfo {
  uint16_t flags = 0;
  uint8_t vmAnnotations = 0;
  std::string_view name;
  std::string_view descriptor;
  AttributeTable attributes;
};

struct FieldInfo : MemberInfo {
  uint16_t constantValue = 0;  // A pool index, for static fields that have one.
};

struct MethodInfo : MemberInfo {
  Code code;
};

struct BootstrapMethod {
  uint16_t methodHandle;
  std::vector<uint16_t> arguments;
};

struct ClassFile {
  std::vector<uint8_t> storage;  // Owns the bytes, unless they outlive the class anyway.
  uint16_t majorVersion = 0;
  uint16_t minorVersion = 0;
  ConstantPool pool;
  uint16_t flags = 0;  // With kModule, the file is a module-info.class: it parses, but defines no class.
  uint16_t thisClass = 0;
  std::string_view name;
  std::string_view superName;  // Empty for java/lang/Object.
  std::vector<std::string_view> interfaceNames;
  std::vector<FieldInfo> fields;
  std::vector<MethodInfo> methods;
  std::vector<BootstrapMethod> bootstrapMethods;
  AttributeTable attributes;

  // -1 if the method has no line numbers.
  int lineNumber(const MethodInfo& method, uint32_t bci) const;
  // By slot. A class that was compiled without -g has none.
  std::map<int, std::string> localNames(const MethodInfo& method, uint32_t bci) const;
  std::map<int, std::string> parameterNames(const MethodInfo& method) const { return localNames(method, 0); }
  // Empty if the class does not say.
  std::string_view sourceFile() const;
  // The entries of an attribute that is a counted list of pool indices: NestMembers, PermittedSubclasses, Exceptions.
  std::vector<uint16_t> indexList(const AttributeTable& table, std::string_view attribute) const;
};

struct ClassFileError {
  enum class Kind : uint8_t { Format, UnsupportedVersion };
  Kind kind;
  std::string message;  // Names the cause, and the fix where there is one. The caller adds the class's name.
};

enum class Trust : uint8_t {
  Untrusted,
  Jdk,  // Skips the checks that only cost start-up time: spelling, flags, duplicates and debug tables.
};

using ParsedClassFile = std::variant<std::unique_ptr<ClassFile>, ClassFileError>;

ParsedClassFile parseClassFile(std::vector<uint8_t> bytes, Trust trust);
// For bytes that outlive the result.
ParsedClassFile parseBorrowedClassFile(Bytes bytes, Trust trust);

}  // namespace ferry::vm
