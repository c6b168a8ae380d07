// Reads and checks the constant pool (JVMS 4.4). Nothing is copied: the pool only learns where each entry starts.
//
// Entries may refer forwards, so there are three passes: find the entries, check that their references have the right
// tags, and only then follow the references to check spelling.
#pragma once

#include <cstdint>

#include "vm/classfile/byte_reader.h"
#include "vm/classfile/parse_context.h"

namespace ferry::vm {

class ConstantPoolParser {
 public:
  explicit ConstantPoolParser(ParseContext& context) : context_(context), pool_(context.file.pool) {}

  bool parse(ByteReader& in);
  // The checks that must wait for the class's flags and attributes.
  bool checkAgainstClass();

 private:
  bool findEntries(ByteReader& in);
  bool checkReferences(uint16_t index);
  bool checkHandleReference(MethodHandleReference handle);
  bool checkSpelling(uint16_t index);
  bool checkHandleSpelling(MethodHandleReference handle);

  ParseContext& context_;
  ConstantPool& pool_;
  uint32_t bootstrapMethodsNeeded_ = 0;
  bool hasModuleEntries_ = false;
};

}  // namespace ferry::vm
