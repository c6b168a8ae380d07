// What the parts of the class-file parser share.
//
// Invariant: a parsing function returns false exactly when it has recorded a fault here, and its caller stops.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "vm/classfile/class_file.h"

namespace ferry::vm {

// As the JVMS spells it: "Methodref".
std::string_view constantTagName(ConstantTag tag);

template <typename Key>
const Key* findDuplicate(std::vector<Key>& keys) {
  std::sort(keys.begin(), keys.end());
  auto duplicate = std::adjacent_find(keys.begin(), keys.end());
  return duplicate == keys.end() ? nullptr : &*duplicate;
}

class ParseContext {
 public:
  ParseContext(ClassFile& file, Trust trust) : file(file), pool(file.pool), untrusted(trust == Trust::Untrusted) {}

  bool sinceJava(int release) const { return file.majorVersion >= classVersionOfJava(release); }

  // Records a fault, given as pieces of text and numbers.
  template <typename... Pieces>
  [[gnu::cold, gnu::noinline]] bool fail(Pieces... pieces) {
    fault_.clear();
    (append(pieces), ...);
    return false;
  }

  // Adds where the recorded fault lies. Callers add to it from the inside out.
  template <typename... Pieces>
  [[gnu::cold, gnu::noinline]] bool failIn(Pieces... pieces) {
    append(", in ");
    (append(pieces), ...);
    return false;
  }

  bool expect(uint16_t index, ConstantTag tag) {
    return pool.tag(index) == tag || fail("constant pool index ", index, " is not of kind ", constantTagName(tag));
  }
  bool expectOrZero(uint16_t index, ConstantTag tag) { return index == 0 || expect(index, tag); }

  // Checks the spelling of a name and its descriptor, unless the file is trusted.
  bool checkField(NameAndType field) { return !untrusted || checkFieldSpelling(field); }
  bool checkMethod(NameAndType method) { return !untrusted || checkMethodSpelling(method); }

  const std::string& fault() const { return fault_; }

  ClassFile& file;
  const ConstantPool& pool;
  const bool untrusted;

 private:
  bool checkFieldSpelling(NameAndType field);
  bool checkMethodSpelling(NameAndType method);
  void append(std::string_view text);
  void append(size_t number);

  std::string fault_;
};

}  // namespace ferry::vm
