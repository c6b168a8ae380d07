// The three passes over the constant pool.
#include "vm/classfile/constant_pool_parser.h"

#include <array>

#include "vm/classfile/modified_utf8.h"
#include "vm/classfile/spelling.h"

namespace ferry::vm {
namespace {

struct EntryShape {
  uint8_t bodyBytes = 0;  // 0 for an unknown tag. A Utf8's text comes on top.
  uint8_t firstRelease = 0;
};

constexpr std::array<EntryShape, 256> kEntryShapes = [] {
  using enum ConstantTag;
  std::array<EntryShape, 256> shapes{};
  auto declare = [&](std::initializer_list<ConstantTag> tags, EntryShape shape) {
    for (ConstantTag tag : tags) shapes[static_cast<uint8_t>(tag)] = shape;
  };
  declare({Utf8, Class, String}, {2, 1});
  declare({Integer, Float, Fieldref, Methodref, InterfaceMethodref, NameAndType}, {4, 1});
  declare({Long, Double}, {8, 1});
  declare({MethodHandle}, {3, 7});
  declare({MethodType}, {2, 7});
  declare({InvokeDynamic}, {4, 7});
  declare({Module, Package}, {2, 9});
  declare({Dynamic}, {4, 11});
  return shapes;
}();

}  // namespace

bool ConstantPoolParser::parse(ByteReader& in) {
  if (!findEntries(in)) return false;
  for (uint16_t index = 1; index < pool_.size(); index++) {
    if (!checkReferences(index)) return context_.failIn("constant ", index);
  }
  if (!context_.untrusted) return true;
  for (uint16_t index = 1; index < pool_.size(); index++) {
    if (!checkSpelling(index)) return context_.failIn("constant ", index);
  }
  return true;
}

bool ConstantPoolParser::checkAgainstClass() {
  if (hasModuleEntries_ && !(context_.file.flags & kModule)) {
    return context_.fail("a Module or Package constant outside a module descriptor");
  }
  return bootstrapMethodsNeeded_ <= context_.file.bootstrapMethods.size() ||
         context_.fail("bootstrap method ", bootstrapMethodsNeeded_ - 1, " is missing from BootstrapMethods");
}

bool ConstantPoolParser::findEntries(ByteReader& in) {
  pool_.majorVersion_ = context_.file.majorVersion;
  pool_.bytes_ = in.position();  // At the count, so that no entry has offset 0.
  uint32_t count = in.u2();
  if (count == 0) return context_.fail("the constant pool's count is 0");
  pool_.offsets_.resize(count);
  for (uint32_t index = 1; index < count; index++) {
    pool_.offsets_[index] = static_cast<uint32_t>(in.position() - pool_.bytes_);
    uint8_t byte = in.u1();
    auto tag = static_cast<ConstantTag>(byte);
    if (tag == ConstantTag::Utf8) {
      in.skip(in.u2());
      continue;
    }
    EntryShape shape = kEntryShapes[byte];
    if (shape.bodyBytes == 0) return context_.fail("unknown tag ", byte, " on constant ", index);
    if (!context_.sinceJava(shape.firstRelease)) {
      return context_.fail("a ", constantTagName(tag), " constant needs class file version ",
                           classVersionOfJava(shape.firstRelease));
    }
    in.skip(shape.bodyBytes);
    if (shape.bodyBytes == 8 && ++index == count) {
      return context_.fail("the last constant is a ", constantTagName(tag), ", which takes two entries");
    }
  }
  return !in.overran() || context_.fail("the constant pool is cut short");
}

bool ConstantPoolParser::checkReferences(uint16_t index) {
  auto first = [&] { return loadU2(pool_.body(index)); };
  auto second = [&] { return loadU2(pool_.body(index) + 2); };
  switch (pool_.tag(index)) {
    case ConstantTag::Module:
    case ConstantTag::Package: hasModuleEntries_ = true; [[fallthrough]];
    case ConstantTag::Class:
    case ConstantTag::String:
    case ConstantTag::MethodType: return context_.expect(first(), ConstantTag::Utf8);
    case ConstantTag::Fieldref:
    case ConstantTag::Methodref:
    case ConstantTag::InterfaceMethodref:
      return context_.expect(first(), ConstantTag::Class) && context_.expect(second(), ConstantTag::NameAndType);
    case ConstantTag::NameAndType:
      return context_.expect(first(), ConstantTag::Utf8) && context_.expect(second(), ConstantTag::Utf8);
    case ConstantTag::MethodHandle: return checkHandleReference(pool_.methodHandle(index));
    case ConstantTag::Dynamic:
    case ConstantTag::InvokeDynamic:
      bootstrapMethodsNeeded_ = std::max(bootstrapMethodsNeeded_, first() + 1u);
      return context_.expect(second(), ConstantTag::NameAndType);
    default: return true;
  }
}

bool ConstantPoolParser::checkHandleReference(MethodHandleReference handle) {
  switch (handle.kind) {
    case ReferenceKind::GetField:
    case ReferenceKind::GetStatic:
    case ReferenceKind::PutField:
    case ReferenceKind::PutStatic: return context_.expect(handle.memberIndex, ConstantTag::Fieldref);
    case ReferenceKind::InvokeStatic:
    case ReferenceKind::InvokeSpecial:
      if (context_.sinceJava(8) && pool_.tag(handle.memberIndex) == ConstantTag::InterfaceMethodref) return true;
      [[fallthrough]];
    case ReferenceKind::InvokeVirtual:
    case ReferenceKind::NewInvokeSpecial: return context_.expect(handle.memberIndex, ConstantTag::Methodref);
    case ReferenceKind::InvokeInterface: return context_.expect(handle.memberIndex, ConstantTag::InterfaceMethodref);
  }
  return context_.fail("unknown method handle kind ", static_cast<uint8_t>(handle.kind));
}

// A NameAndType is checked once, as whatever its descriptor says it is. Its users only check that it is their kind.
bool ConstantPoolParser::checkSpelling(uint16_t index) {
  uint16_t version = context_.file.majorVersion;
  auto expectField = [&](std::string_view descriptor) {
    return !descriptor.starts_with('(') || context_.fail("illegal field descriptor \"", descriptor, "\"");
  };
  auto expectMethod = [&](std::string_view descriptor) {
    return descriptor.starts_with('(') || context_.fail("illegal method descriptor \"", descriptor, "\"");
  };
  switch (pool_.tag(index)) {
    case ConstantTag::Utf8: {
      OverlongForms overlong = context_.sinceJava(4) ? OverlongForms::Refused : OverlongForms::Allowed;
      return isModifiedUtf8(pool_.utf8(index), overlong) || context_.fail("illegal modified UTF-8");
    }
    case ConstantTag::Class:
      return isClassName(pool_.text(index), version) || context_.fail("illegal class name \"", pool_.text(index), "\"");
    case ConstantTag::MethodType:
      return isMethodDescriptor(pool_.text(index), version) ||
             context_.fail("illegal method descriptor \"", pool_.text(index), "\"");
    case ConstantTag::NameAndType: {
      NameAndType pair = pool_.nameAndType(index);
      return pair.descriptor.starts_with('(') ? context_.checkMethod(pair) : context_.checkField(pair);
    }
    case ConstantTag::Fieldref: return expectField(pool_.member(index).descriptor);
    case ConstantTag::Methodref:
      if (pool_.member(index).name == "<clinit>") return context_.fail("a Methodref cannot name <clinit>");
      [[fallthrough]];
    case ConstantTag::InterfaceMethodref: return expectMethod(pool_.member(index).descriptor);
    case ConstantTag::Dynamic: return expectField(pool_.dynamic(index).descriptor);
    case ConstantTag::InvokeDynamic: return expectMethod(pool_.dynamic(index).descriptor);
    case ConstantTag::MethodHandle: return checkHandleSpelling(pool_.methodHandle(index));
    default: return true;
  }
}

bool ConstantPoolParser::checkHandleSpelling(MethodHandleReference handle) {
  if (handle.kind < ReferenceKind::InvokeVirtual) return true;
  std::string_view name = pool_.member(handle.memberIndex).name;
  bool isLegal = handle.kind == ReferenceKind::NewInvokeSpecial ? name == "<init>" : !name.starts_with('<');
  return isLegal || context_.fail("a method handle of kind ", static_cast<uint8_t>(handle.kind), " cannot name ", name);
}

}  // namespace ferry::vm
