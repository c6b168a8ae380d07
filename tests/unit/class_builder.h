// Builds class files for tests. It checks nothing, so that a test can build a file with exactly one thing wrong.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "vm/bytecode/opcode.h"
#include "vm/classfile/class_file.h"

namespace ferry::test {

// Big-endian bytes. A list mixes opcodes, single bytes and longer pieces: {Opcode::sipush, u2(300), Opcode::ireturn}.
struct Blob {
  Blob() = default;
  Blob(int byte) : bytes(1, static_cast<uint8_t>(byte)) {}
  Blob(vm::Opcode opcode) : bytes(1, static_cast<uint8_t>(opcode)) {}
  Blob(std::initializer_list<Blob> pieces) {
    for (const Blob& piece : pieces) *this += piece;
  }

  Blob& operator+=(const Blob& piece) {
    for (uint8_t byte : piece.bytes) bytes.push_back(byte);
    return *this;
  }
  int size() const { return static_cast<int>(bytes.size()); }

  std::vector<uint8_t> bytes;
};

inline Blob u2(int value) { return {value >> 8, value}; }
inline Blob u4(int value) { return {u2(value >> 16), u2(value)}; }

// The items, after their count.
inline Blob counted(const std::vector<Blob>& items) {
  Blob list = u2(static_cast<int>(items.size()));
  for (const Blob& item : items) list += item;
  return list;
}

struct CodeSpec {
  Blob bytecode;
  int maxStack = 8;
  int maxLocals = 8;
  std::vector<vm::ExceptionHandler> handlers = {};
  std::vector<Blob> attributes = {};
};

class ClassBuilder {
 public:
  explicit ClassBuilder(std::string_view name = "Example", int version = vm::kNewestClassVersion)
      : majorVersion(version) {
    thisClass = classNamed(name);
    superclass = classNamed("java/lang/Object");
  }

  // Each of these gives the index of a constant, adding it if it is new.
  uint16_t constant(vm::ConstantTag tag, const Blob& body) {
    Blob entry{static_cast<int>(tag), body};
    auto [known, isNew] = indices_.try_emplace(std::string(entry.bytes.begin(), entry.bytes.end()), poolCount);
    if (isNew) {
      pool_ += entry;
      poolCount += tag == vm::ConstantTag::Long || tag == vm::ConstantTag::Double ? 2 : 1;
    }
    return known->second;
  }
  uint16_t utf8(std::string_view text) {
    Blob body = u2(static_cast<int>(text.size()));
    for (char character : text) body += character;
    return constant(vm::ConstantTag::Utf8, body);
  }
  uint16_t integer(int value) { return constant(vm::ConstantTag::Integer, u4(value)); }
  uint16_t longInteger(int64_t value) {
    return constant(vm::ConstantTag::Long, {u4(static_cast<int>(value >> 32)), u4(static_cast<int>(value))});
  }
  uint16_t string(std::string_view text) { return constant(vm::ConstantTag::String, u2(utf8(text))); }
  uint16_t classNamed(std::string_view name) { return constant(vm::ConstantTag::Class, u2(utf8(name))); }
  uint16_t nameAndType(std::string_view name, std::string_view descriptor) {
    return constant(vm::ConstantTag::NameAndType, {u2(utf8(name)), u2(utf8(descriptor))});
  }
  uint16_t fieldRef(std::string_view owner, std::string_view name, std::string_view descriptor) {
    return memberRef(vm::ConstantTag::Fieldref, owner, name, descriptor);
  }
  uint16_t methodRef(std::string_view owner, std::string_view name, std::string_view descriptor) {
    return memberRef(vm::ConstantTag::Methodref, owner, name, descriptor);
  }
  uint16_t interfaceMethodRef(std::string_view owner, std::string_view name, std::string_view descriptor) {
    return memberRef(vm::ConstantTag::InterfaceMethodref, owner, name, descriptor);
  }
  uint16_t methodHandle(vm::ReferenceKind kind, uint16_t member) {
    return constant(vm::ConstantTag::MethodHandle, {static_cast<int>(kind), u2(member)});
  }

  // These give an attribute, for the caller to attach.
  Blob attribute(std::string_view name, const Blob& data) { return {u2(utf8(name)), u4(data.size()), data}; }
  Blob code(const CodeSpec& spec) {
    std::vector<Blob> handlers;
    handlers.reserve(spec.handlers.size());
    for (auto [start, end, handler, type] : spec.handlers)
      handlers.push_back({u2(start), u2(end), u2(handler), u2(type)});
    return attribute("Code", {u2(spec.maxStack), u2(spec.maxLocals), u4(spec.bytecode.size()), spec.bytecode,
                              counted(handlers), counted(spec.attributes)});
  }

  void addAttribute(std::string_view name, const Blob& data) { attributes_.push_back(attribute(name, data)); }
  void addField(int access, std::string_view name, std::string_view descriptor,
                const std::vector<Blob>& attached = {}) {
    fields_.push_back({u2(access), u2(utf8(name)), u2(utf8(descriptor)), counted(attached)});
  }
  void addMethod(int access, std::string_view name, std::string_view descriptor,
                 const std::vector<Blob>& attached = {}) {
    methods_.push_back({u2(access), u2(utf8(name)), u2(utf8(descriptor)), counted(attached)});
  }
  void addStaticMethod(std::string_view name, std::string_view descriptor, const CodeSpec& spec) {
    addMethod(vm::kStatic, name, descriptor, {code(spec)});
  }

  std::vector<uint8_t> build() const {
    Blob file{u2(0xcafe), u2(0xbabe), u2(minorVersion), u2(majorVersion), u2(poolCount), pool_};
    file += {u2(flags), u2(thisClass), u2(superclass), counted(interfaces)};
    file += {counted(fields_), counted(methods_), counted(attributes_)};
    return file.bytes;
  }

  // Throws, and so fails the test, if the file is malformed.
  std::unique_ptr<vm::ClassFile> parse() const {
    vm::ParsedClassFile parsed = vm::parseClassFile(build(), vm::Trust::Untrusted);
    if (auto* error = std::get_if<vm::ClassFileError>(&parsed)) throw std::runtime_error(error->message);
    return std::move(std::get<0>(parsed));
  }

  int majorVersion;
  int minorVersion = 0;
  int poolCount = 1;
  int flags = vm::kPublic | vm::kSuper;
  int thisClass;
  int superclass;
  std::vector<Blob> interfaces;

 private:
  uint16_t memberRef(vm::ConstantTag tag, std::string_view owner, std::string_view name, std::string_view descriptor) {
    return constant(tag, {u2(classNamed(owner)), u2(nameAndType(name, descriptor))});
  }

  Blob pool_;
  std::map<std::string, uint16_t> indices_;
  std::vector<Blob> fields_;
  std::vector<Blob> methods_;
  std::vector<Blob> attributes_;
};

}  // namespace ferry::test
