// One loop walks every attribute table; the owner of the table supplies the reading of each attribute's body.
#include "vm/classfile/attribute_parser.h"

#include <array>
#include <bitset>

#include "vm/classfile/access_flags.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/spelling.h"
#include "vm/classfile/vm_annotations.h"

namespace ferry::vm {
namespace {

constexpr uint32_t kMaxCodeBytes = 65535;

Bytes takeRest(ByteReader& in) { return in.bytes(in.remaining()); }

// Unusable if a field of that type cannot have a constant value.
ConstantTag constantTagFor(std::string_view descriptor) {
  if (descriptor == "Ljava/lang/String;") return ConstantTag::String;
  if (descriptor == "J") return ConstantTag::Long;
  if (descriptor == "F") return ConstantTag::Float;
  if (descriptor == "D") return ConstantTag::Double;
  return descriptor.size() == 1 ? ConstantTag::Integer : ConstantTag::Unusable;
}

}  // namespace

template <typename ParseBody>
bool AttributeParser::parseTable(ByteReader& in, AttributePlace place, ParseBody parseBody) {
  std::bitset<std::size(kAttributeRules)> seen;
  for (uint16_t count = in.u2(); count > 0; count--) {
    uint16_t nameIndex = in.u2();
    ByteReader body(in.bytes(in.u4()));
    if (in.overran()) break;
    if (!context_.expect(nameIndex, ConstantTag::Utf8)) return context_.failIn("the name of an attribute");
    const AttributeRule* rule = findAttributeRule(pool_.utf8(nameIndex));
    if (rule == nullptr || !(rule->places & place) || !context_.sinceJava(rule->firstRelease)) continue;

    auto bit = static_cast<size_t>(rule->kind);
    if (seen[bit] && !rule->repeatable) return context_.fail("more than one ", rule->name, " attribute");
    seen[bit] = true;

    bool parsed = parseBody(rule->kind, body);
    // An overrun reads as zeros, so it is the real cause of whatever else the body found wrong.
    if (body.overran() || (parsed && !body.atEnd())) {
      return context_.fail("the ", rule->name, " attribute has the wrong length");
    }
    if (!parsed) return context_.failIn("the ", rule->name, " attribute");
  }
  return !in.overran() || context_.fail("an attribute is cut short");
}

// Checks just enough for AttributeTable to walk the table.
bool AttributeParser::skipTable(ByteReader& in) {
  for (uint16_t count = in.u2(); count > 0; count--) {
    if (!context_.expect(in.u2(), ConstantTag::Utf8)) return false;
    in.skip(in.u4());
  }
  return true;
}

bool AttributeParser::parseCommon(AttributeKind kind, ByteReader& in) {
  switch (kind) {
    case AttributeKind::Synthetic:
    case AttributeKind::Deprecated: return true;
    case AttributeKind::Signature: return context_.expect(in.u2(), ConstantTag::Utf8);
    default: takeRest(in); return true;  // Annotations and stack maps are checked by those who read them.
  }
}

bool AttributeParser::parseForField(ByteReader& in, FieldInfo& field) {
  field.attributes = AttributeTable(in.position());
  return parseTable(in, kOnField, [&](AttributeKind kind, ByteReader& body) {
    switch (kind) {
      case AttributeKind::ConstantValue: return parseConstantValue(body, field);
      case AttributeKind::RuntimeVisibleAnnotations:
        field.vmAnnotations = readVmAnnotations(pool_, takeRest(body));
        return true;
      case AttributeKind::Synthetic: field.flags |= kSynthetic; return true;
      default: return parseCommon(kind, body);
    }
  });
}

bool AttributeParser::parseForMethod(ByteReader& in, MethodInfo& method) {
  method.attributes = AttributeTable(in.position());
  return parseTable(in, kOnMethod, [&](AttributeKind kind, ByteReader& body) {
    switch (kind) {
      case AttributeKind::Code: return parseCode(body, method.code);
      case AttributeKind::Exceptions: return parseClassList(body);
      case AttributeKind::MethodParameters: return parseMethodParameters(body);
      case AttributeKind::RuntimeVisibleAnnotations:
        method.vmAnnotations = readVmAnnotations(pool_, takeRest(body));
        return true;
      case AttributeKind::Synthetic: method.flags |= kSynthetic; return true;
      default: return parseCommon(kind, body);
    }
  });
}

bool AttributeParser::parseForClass(ByteReader& in) {
  ClassFile& file = context_.file;
  file.attributes = AttributeTable(in.position());
  int nestAttributes = 0;
  bool parsed = parseTable(in, kOnClass, [&](AttributeKind kind, ByteReader& body) {
    switch (kind) {
      case AttributeKind::SourceFile: return context_.expect(body.u2(), ConstantTag::Utf8);
      case AttributeKind::InnerClasses: return parseInnerClasses(body);
      case AttributeKind::EnclosingMethod:
        return context_.expect(body.u2(), ConstantTag::Class) &&
               context_.expectOrZero(body.u2(), ConstantTag::NameAndType);
      case AttributeKind::BootstrapMethods: return parseBootstrapMethods(body);
      case AttributeKind::NestHost: nestAttributes++; return context_.expect(body.u2(), ConstantTag::Class);
      case AttributeKind::NestMembers: nestAttributes++; return parseClassList(body);
      case AttributeKind::PermittedSubclasses:
        return file.flags & kFinal ? context_.fail("a final class cannot permit subclasses") : parseClassList(body);
      case AttributeKind::Record: return parseRecord(body);
      case AttributeKind::Synthetic: file.flags |= kSynthetic; return true;
      default: return parseCommon(kind, body);
    }
  });
  return parsed && (nestAttributes < 2 || context_.fail("both a NestHost and a NestMembers attribute"));
}

bool AttributeParser::parseConstantValue(ByteReader& in, FieldInfo& field) {
  if (!(field.flags & kStatic)) {  // JVMS 4.7.2: silently ignored.
    takeRest(in);
    return true;
  }
  field.constantValue = in.u2();
  ConstantTag tag = constantTagFor(field.descriptor);
  if (tag == ConstantTag::Unusable) return context_.fail("a field of type ", field.descriptor, " cannot be a constant");
  return context_.expect(field.constantValue, tag);
}

bool AttributeParser::parseCode(ByteReader& in, Code& code) {
  code.maxStack = in.u2();
  code.maxLocals = in.u2();
  uint32_t length = in.u4();
  if (length == 0 || length > kMaxCodeBytes) {
    return context_.fail("the code has ", length, " bytes, but must have 1 to ", kMaxCodeBytes);
  }
  code.bytecode = in.bytes(length);
  if (!parseHandlers(in, code)) return false;
  code.attributes = AttributeTable(in.position());
  return context_.untrusted ? parseCodeAttributes(in, code) : skipTable(in);
}

bool AttributeParser::parseHandlers(ByteReader& in, Code& code) {
  code.handlers.resize(in.u2());
  for (ExceptionHandler& handler : code.handlers) {
    handler = {in.u2(), in.u2(), in.u2(), in.u2()};
    if (handler.startBci >= handler.endBci || handler.endBci > code.bytecode.size()) {
      return context_.fail("illegal exception range ", handler.startBci, " to ", handler.endBci);
    }
    if (handler.handlerBci >= code.bytecode.size()) {
      return context_.fail("the exception handler at ", handler.handlerBci, " is outside the code");
    }
    if (!context_.expectOrZero(handler.catchType, ConstantTag::Class)) return context_.failIn("a catch type");
  }
  return true;
}

bool AttributeParser::parseCodeAttributes(ByteReader& in, const Code& code) {
  std::vector<LocalVariable> variables;
  std::vector<LocalVariable> genericVariables;
  bool parsed = parseTable(in, kOnCode, [&](AttributeKind kind, ByteReader& body) {
    switch (kind) {
      case AttributeKind::LineNumberTable: return parseLineNumbers(body, code);
      case AttributeKind::LocalVariableTable: return parseLocalVariables(kind, body, code, variables);
      case AttributeKind::LocalVariableTypeTable: return parseLocalVariables(kind, body, code, genericVariables);
      default: return parseCommon(kind, body);
    }
  });
  if (!parsed) return false;
  if (!context_.sinceJava(5) || variables.empty()) return true;

  auto nameOf = [&](const LocalVariable& variable) { return pool_.utf8(std::get<2>(variable)); };
  for (std::vector<LocalVariable>* table : {&variables, &genericVariables}) {
    if (auto* duplicate = findDuplicate(*table)) return context_.fail("duplicate local variable ", nameOf(*duplicate));
  }
  for (const LocalVariable& variable : genericVariables) {
    if (!std::binary_search(variables.begin(), variables.end(), variable)) {
      return context_.fail("local variable ", nameOf(variable), " is only in the LocalVariableTypeTable");
    }
  }
  return true;
}

bool AttributeParser::parseLineNumbers(ByteReader& in, const Code& code) {
  for (uint16_t count = in.u2(); count > 0; count--) {
    uint16_t start = in.u2();
    uint16_t line = in.u2();
    if (start >= code.bytecode.size()) return context_.fail("line ", line, " starts outside the code");
  }
  return true;
}

bool AttributeParser::parseLocalVariables(AttributeKind kind, ByteReader& in, const Code& code,
                                          std::vector<LocalVariable>& variables) {
  for (uint16_t count = in.u2(); count > 0; count--) {
    auto [start, length, nameIndex, typeIndex, slot] = std::array{in.u2(), in.u2(), in.u2(), in.u2(), in.u2()};
    if (!context_.expect(nameIndex, ConstantTag::Utf8) || !context_.expect(typeIndex, ConstantTag::Utf8)) return false;
    std::string_view name = pool_.utf8(nameIndex);
    int slots = 1;
    if (kind == AttributeKind::LocalVariableTable) {
      if (!context_.checkField({name, pool_.utf8(typeIndex)})) return false;
      slots = slotCount(basicTypeOf(pool_.utf8(typeIndex)));
    } else if (!isUnqualifiedName(name)) {
      return context_.fail("illegal name \"", name, "\"");
    }
    if (start >= code.bytecode.size() || size_t{start} + length > code.bytecode.size()) {
      return context_.fail("the scope of local variable ", name, " is outside the code");
    }
    if (slot + slots > code.maxLocals) return context_.fail("local variable ", name, " is beyond max_locals");
    variables.emplace_back(start, length, nameIndex, slot);
  }
  return true;
}

bool AttributeParser::parseMethodParameters(ByteReader& in) {
  for (uint8_t count = in.u1(); count > 0; count--) {
    if (!context_.expectOrZero(in.u2(), ConstantTag::Utf8)) return false;
    in.skip(2);  // The flags, which reflection checks.
  }
  return true;
}

bool AttributeParser::parseClassList(ByteReader& in) {
  for (uint16_t count = in.u2(); count > 0; count--) {
    if (!context_.expect(in.u2(), ConstantTag::Class)) return false;
  }
  return true;
}

bool AttributeParser::parseInnerClasses(ByteReader& in) {
  uint16_t version = context_.file.majorVersion;
  std::vector<std::array<uint16_t, 4>> entries;
  for (uint16_t count = in.u2(); count > 0; count--) {
    std::array entry{in.u2(), in.u2(), in.u2(), in.u2()};
    auto [inner, outer, simpleName, flags] = entry;
    if (!context_.expect(inner, ConstantTag::Class) || !context_.expectOrZero(outer, ConstantTag::Class) ||
        !context_.expectOrZero(simpleName, ConstantTag::Utf8)) {
      return false;
    }
    if (!context_.untrusted) continue;
    std::string_view name = pool_.text(inner);
    if (inner == outer) return context_.fail(name, " is its own outer class");
    if (outer != 0 && pool_.text(outer).starts_with('[')) return context_.fail(name, " has an array as outer class");
    if ((normalClassFlags(flags, version) & kModule) ||
        !areLegalClassFlags(normalClassFlags(flags, version), version)) {
      return context_.fail("illegal access flags on inner class ", name);
    }
    entries.push_back(entry);
  }
  if (!context_.sinceJava(5)) {  // The stock JVM lets these files have padding and repeats.
    takeRest(in);
    return true;
  }
  auto* duplicate = findDuplicate(entries);
  return duplicate == nullptr || context_.fail("duplicate entry for ", pool_.text(duplicate->front()));
}

bool AttributeParser::parseBootstrapMethods(ByteReader& in) {
  context_.file.bootstrapMethods.resize(in.u2());
  for (BootstrapMethod& method : context_.file.bootstrapMethods) {
    method.methodHandle = in.u2();
    if (!context_.expect(method.methodHandle, ConstantTag::MethodHandle)) return false;
    method.arguments.resize(in.u2());
    for (uint16_t& argument : method.arguments) {
      argument = in.u2();
      if (!pool_.isLoadable(argument)) return context_.fail("constant pool index ", argument, " is not loadable");
    }
  }
  return true;
}

bool AttributeParser::parseRecord(ByteReader& in) {
  for (uint16_t count = in.u2(); count > 0; count--) {
    uint16_t name = in.u2();
    uint16_t descriptor = in.u2();
    if (!context_.expect(name, ConstantTag::Utf8) || !context_.expect(descriptor, ConstantTag::Utf8)) return false;
    auto parseBody = [&](AttributeKind kind, ByteReader& body) { return parseCommon(kind, body); };
    if (!context_.checkField({pool_.utf8(name), pool_.utf8(descriptor)}) || !parseTable(in, kOnComponent, parseBody)) {
      return context_.failIn("record component ", pool_.utf8(name));
    }
  }
  return true;
}

}  // namespace ferry::vm
