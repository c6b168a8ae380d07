// Reads and checks attribute tables (JVMS 4.7), and fills in the few attributes that every class load needs.
//
// Invariant: each attribute is read through a cursor over its own bytes, which it must use up exactly.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "vm/classfile/attribute_kind.h"
#include "vm/classfile/byte_reader.h"
#include "vm/classfile/parse_context.h"

namespace ferry::vm {

class AttributeParser {
 public:
  explicit AttributeParser(ParseContext& context) : context_(context), pool_(context.pool) {}

  // Each reads the attribute table at the cursor.
  bool parseForField(ByteReader& in, FieldInfo& field);
  bool parseForMethod(ByteReader& in, MethodInfo& method);
  bool parseForClass(ByteReader& in);

 private:
  // The start, length, name and slot, which together identify a local variable.
  using LocalVariable = std::tuple<uint16_t, uint16_t, uint16_t, uint16_t>;

  template <typename ParseBody>
  bool parseTable(ByteReader& in, AttributePlace place, ParseBody parseBody);
  bool skipTable(ByteReader& in);
  bool parseCommon(AttributeKind kind, ByteReader& in);

  bool parseConstantValue(ByteReader& in, FieldInfo& field);
  bool parseCode(ByteReader& in, Code& code);
  bool parseHandlers(ByteReader& in, Code& code);
  bool parseCodeAttributes(ByteReader& in, const Code& code);
  bool parseLineNumbers(ByteReader& in, const Code& code);
  bool parseLocalVariables(AttributeKind kind, ByteReader& in, const Code& code, std::vector<LocalVariable>& variables);
  bool parseMethodParameters(ByteReader& in);
  bool parseClassList(ByteReader& in);
  bool parseInnerClasses(ByteReader& in);
  bool parseBootstrapMethods(ByteReader& in);
  bool parseRecord(ByteReader& in);

  ParseContext& context_;
  const ConstantPool& pool_;
};

}  // namespace ferry::vm
