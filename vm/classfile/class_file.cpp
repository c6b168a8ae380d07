// Reads a class file that has passed the format checks.
#include "vm/classfile/class_file.h"

#include "vm/classfile/attribute_kind.h"

namespace ferry::vm {
namespace {

// Stops when `visit` returns false.
template <typename Visit>
void forEachAttribute(const uint8_t* table, const ConstantPool& pool, Visit visit) {
  if (table == nullptr) return;
  const uint8_t* next = table + 2;
  for (uint16_t count = loadU2(table); count > 0; count--) {
    Attribute attribute{pool.utf8(loadU2(next)), Bytes(next + 6, loadU4(next + 2))};
    if (!visit(attribute)) return;
    next = attribute.data.data() + attribute.data.size();
  }
}

}  // namespace

std::string_view ConstantPool::text(uint16_t index) const { return utf8(loadU2(body(index))); }

uint64_t ConstantPool::bits(uint16_t index) const {
  uint64_t first = loadU4(body(index));
  bool isWide = tag(index) == ConstantTag::Long || tag(index) == ConstantTag::Double;
  return isWide ? first << 32 | loadU4(body(index) + 4) : first;
}

NameAndType ConstantPool::nameAndType(uint16_t index) const {
  return {utf8(loadU2(body(index))), utf8(loadU2(body(index) + 2))};
}

MemberReference ConstantPool::member(uint16_t index) const {
  auto [name, descriptor] = nameAndType(loadU2(body(index) + 2));
  return {loadU2(body(index)), name, descriptor};
}

MethodHandleReference ConstantPool::methodHandle(uint16_t index) const {
  return {static_cast<ReferenceKind>(*body(index)), loadU2(body(index) + 1)};
}

DynamicReference ConstantPool::dynamic(uint16_t index) const {
  auto [name, descriptor] = nameAndType(loadU2(body(index) + 2));
  return {loadU2(body(index)), name, descriptor};
}

bool ConstantPool::isLoadable(uint16_t index) const { return !valueDescriptor(index).empty(); }

std::string_view ConstantPool::valueDescriptor(uint16_t index) const {
  switch (tag(index)) {
    case ConstantTag::Integer: return "I";
    case ConstantTag::Float: return "F";
    case ConstantTag::Long: return "J";
    case ConstantTag::Double: return "D";
    case ConstantTag::Class: return "Ljava/lang/Class;";
    case ConstantTag::String: return "Ljava/lang/String;";
    case ConstantTag::MethodHandle: return "Ljava/lang/invoke/MethodHandle;";
    case ConstantTag::MethodType: return "Ljava/lang/invoke/MethodType;";
    case ConstantTag::Dynamic: return dynamic(index).descriptor;
    default: return {};
  }
}

Bytes AttributeTable::find(const ConstantPool& pool, std::string_view name) const {
  Bytes found;
  forEachAttribute(start_, pool, [&](const Attribute& attribute) {
    if (attribute.name == name) found = attribute.data;
    return found.data() == nullptr;
  });
  if (found.data() == nullptr) return {};
  const AttributeRule* rule = findAttributeRule(name);
  bool isTooNew = rule != nullptr && pool.majorVersion_ < classVersionOfJava(rule->firstRelease);
  return isTooNew ? Bytes() : found;
}

std::vector<Attribute> AttributeTable::all(const ConstantPool& pool) const {
  std::vector<Attribute> attributes;
  forEachAttribute(start_, pool, [&](const Attribute& attribute) {
    attributes.push_back(attribute);
    return true;
  });
  return attributes;
}

// A method may have several tables, each in any order. The entry that starts nearest before `bci` wins. Among entries
// with the same start, the stock JVM takes the first if it starts at `bci` itself, and otherwise the last.
int ClassFile::lineNumber(const MethodInfo& method, uint32_t bci) const {
  int line = -1;
  uint32_t nearestStart = 0;
  for (const Attribute& attribute : method.code.attributes.all(pool)) {
    if (attribute.name != "LineNumberTable") continue;
    ByteReader in(attribute.data);
    for (uint16_t count = in.u2(); count > 0; count--) {
      uint16_t start = in.u2();
      uint16_t entryLine = in.u2();
      if (start == bci) return entryLine;
      if (start > bci || start < nearestStart) continue;
      nearestStart = start;
      line = entryLine;
    }
  }
  return line;
}

std::map<int, std::string> ClassFile::localNames(const MethodInfo& method, uint32_t bci) const {
  std::map<int, std::string> names;
  if (method.code.bytecode.empty()) return names;
  ByteReader table(method.code.attributes.find(pool, "LocalVariableTable"));
  for (uint16_t count = table.u2(); count > 0; --count) {
    uint16_t startBci = table.u2();
    uint32_t endBci = startBci + table.u2();
    std::string_view local = pool.utf8(table.u2());
    table.skip(2);
    uint16_t slot = table.u2();
    if (startBci <= bci && bci < endBci) names.emplace(slot, local);
  }
  return names;
}

std::string_view ClassFile::sourceFile() const {
  Bytes data = attributes.find(pool, "SourceFile");
  return data.empty() ? std::string_view() : pool.utf8(loadU2(data.data()));
}

std::vector<uint16_t> ClassFile::indexList(const AttributeTable& table, std::string_view attribute) const {
  ByteReader in(table.find(pool, attribute));
  std::vector<uint16_t> indices(in.u2());
  for (uint16_t& index : indices) index = in.u2();
  return indices;
}

}  // namespace ferry::vm
