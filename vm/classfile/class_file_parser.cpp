// Reads a class file from front to back (JVMS 4.1), and stops at the first fault.
//
// Invariant: nothing is followed before it has been checked, so no sequence of bytes can crash the parser.
#include <utility>

#include "vm/classfile/access_flags.h"
#include "vm/classfile/attribute_parser.h"
#include "vm/classfile/class_file.h"
#include "vm/classfile/constant_pool_parser.h"
#include "vm/classfile/descriptor.h"

namespace ferry::vm {
namespace {

constexpr uint32_t kMagic = 0xcafebabe;
constexpr uint16_t kPreviewMinorVersion = 0xffff;
constexpr int kMaxArgumentSlots = 255;
constexpr std::string_view kObjectName = "java/lang/Object";

class ClassFileParser {
 public:
  ClassFileParser(ClassFile& file, Bytes bytes, Trust trust) : file_(file), in_(bytes), context_(file, trust) {}

  bool parse() {
    ConstantPoolParser pool(context_);
    return parseMagic() && parseVersion() && pool.parse(in_) && parseIdentity() && parseInterfaces() && parseFields() &&
           parseMethods() && attributes_.parseForClass(in_) && pool.checkAgainstClass() && checkEnd();
  }

  ClassFileError error() const {
    // Reading past the end gives zeros, so the recorded fault would only be a symptom.
    if (in_.overran()) return {ClassFileError::Kind::Format, "truncated class file"};
    return {errorKind_, context_.fault()};
  }

 private:
  bool parseMagic() {
    return in_.u4() == kMagic || context_.fail("not a class file: it does not start with 0xCAFEBABE");
  }

  bool parseVersion() {
    file_.minorVersion = in_.u2();
    file_.majorVersion = in_.u2();
    if (checkVersion(file_.majorVersion, file_.minorVersion)) return true;
    errorKind_ = ClassFileError::Kind::UnsupportedVersion;
    return false;
  }

  bool checkVersion(uint16_t major, uint16_t minor) {
    int release = major - classVersionOfJava(0);
    if (major > kNewestClassVersion) {
      return context_.fail("compiled for Java ", release, " (class file version ", major, ".", minor,
                           "), but Ferry runs Java 17 and older; compile it with --release 17");
    }
    bool minorIsFree = !context_.sinceJava(12);
    if (!minorIsFree && minor == kPreviewMinorVersion) {
      return context_.fail("compiled with the preview features of Java ", release,
                           ", which Ferry does not support; compile it without --enable-preview");
    }
    return (major >= kOldestClassVersion && (minorIsFree || minor == 0)) ||
           context_.fail("no Java release has class file version ", major, ".", minor);
  }

  bool readClassName(uint16_t index, std::string_view role, std::string_view& name) {
    if (!context_.expect(index, ConstantTag::Class)) return context_.failIn("the name of ", role);
    name = file_.pool.text(index);
    return !name.starts_with('[') || context_.fail(role, " is the array type ", name);
  }

  bool parseIdentity() {
    file_.flags = normalClassFlags(in_.u2(), file_.majorVersion);
    if (!areLegalClassFlags(file_.flags, file_.majorVersion)) return context_.fail("illegal access flags on the class");
    file_.thisClass = in_.u2();
    if (!readClassName(file_.thisClass, "the class", file_.name)) return false;

    uint16_t superclass = in_.u2();
    if (superclass == 0) {
      return file_.name == kObjectName || (file_.flags & kModule) || context_.fail("the class has no superclass");
    }
    if (!readClassName(superclass, "the superclass", file_.superName)) return false;
    return !(file_.flags & kInterface) || file_.superName == kObjectName ||
           context_.fail("the superclass of an interface must be java/lang/Object");
  }

  bool parseInterfaces() {
    file_.interfaceNames.resize(in_.u2());
    for (std::string_view& name : file_.interfaceNames) {
      if (!readClassName(in_.u2(), "an interface", name)) return false;
    }
    if (!context_.untrusted) return true;
    std::vector<std::string_view> names = file_.interfaceNames;
    const std::string_view* duplicate = findDuplicate(names);
    return duplicate == nullptr || context_.fail("duplicate interface ", *duplicate);
  }

  bool parseMemberHeader(MemberInfo& member) {
    member.flags = in_.u2();
    uint16_t name = in_.u2();
    uint16_t descriptor = in_.u2();
    if (!context_.expect(name, ConstantTag::Utf8) || !context_.expect(descriptor, ConstantTag::Utf8)) return false;
    member.name = file_.pool.utf8(name);
    member.descriptor = file_.pool.utf8(descriptor);
    return true;
  }

  bool parseFields() {
    file_.fields.resize(in_.u2());
    for (FieldInfo& field : file_.fields) {
      if (!parseMemberHeader(field)) return context_.failIn("a field");
      if (!parseField(field)) return context_.failIn("field ", field.name);
    }
    return checkDistinct(file_.fields, "field");
  }

  bool parseField(FieldInfo& field) {
    field.flags = normalFieldFlags(field.flags);
    if (context_.untrusted && !areLegalFieldFlags(field.flags, file_)) return context_.fail("illegal access flags");
    return context_.checkField({field.name, field.descriptor}) && attributes_.parseForField(in_, field);
  }

  bool parseMethods() {
    file_.methods.resize(in_.u2());
    for (MethodInfo& method : file_.methods) {
      if (!parseMemberHeader(method)) return context_.failIn("a method");
      if (!parseMethod(method)) return context_.failIn("method ", method.name, method.descriptor);
    }
    return checkDistinct(file_.methods, "method");
  }

  bool parseMethod(MethodInfo& method) {
    method.flags = normalMethodFlags(method.flags, method.name, file_.majorVersion);
    if (!attributes_.parseForMethod(in_, method)) return false;
    return !context_.untrusted || (context_.checkMethod({method.name, method.descriptor}) && checkMethod(method));
  }

  bool checkMethod(const MethodInfo& method) {
    if ((file_.flags & kInterface) && method.name == "<init>") return context_.fail("an interface has no constructor");
    if (!areLegalMethodFlags(method.flags, method.name, file_)) return context_.fail("illegal access flags");

    int argumentSlots = parameterSlotCount(method.descriptor) + (method.flags & kStatic ? 0 : 1);
    if (argumentSlots > kMaxArgumentSlots) {
      return context_.fail("the arguments take ", argumentSlots, " slots, but the limit is ", kMaxArgumentSlots);
    }
    bool hasCode = !method.code.bytecode.empty();
    if (method.flags & (kAbstract | kNative)) return !hasCode || context_.fail("an abstract or native method has code");
    if (!hasCode) return context_.fail("the Code attribute is missing");
    return argumentSlots <= method.code.maxLocals || context_.fail("the arguments do not fit in max_locals");
  }

  template <typename Member>
  bool checkDistinct(const std::vector<Member>& members, std::string_view kind) {
    if (!context_.untrusted) return true;
    std::vector<std::pair<std::string_view, std::string_view>> keys;
    keys.reserve(members.size());
    for (const Member& member : members) keys.emplace_back(member.name, member.descriptor);
    auto* duplicate = findDuplicate(keys);
    return duplicate == nullptr || context_.fail("duplicate ", kind, " ", duplicate->first, ":", duplicate->second);
  }

  bool checkEnd() { return in_.atEnd() || context_.fail("extra bytes at the end of the class file"); }

  ClassFile& file_;
  ByteReader in_;
  ParseContext context_;
  AttributeParser attributes_{context_};
  ClassFileError::Kind errorKind_ = ClassFileError::Kind::Format;
};

ParsedClassFile parseInto(std::unique_ptr<ClassFile> file, Bytes bytes, Trust trust) {
  ClassFileParser parser(*file, bytes, trust);
  if (!parser.parse()) return parser.error();
  return file;
}

}  // namespace

ParsedClassFile parseClassFile(std::vector<uint8_t> bytes, Trust trust) {
  auto file = std::make_unique<ClassFile>();
  file->storage = std::move(bytes);
  Bytes owned = file->storage;
  return parseInto(std::move(file), owned, trust);
}

ParsedClassFile parseBorrowedClassFile(Bytes bytes, Trust trust) {
  return parseInto(std::make_unique<ClassFile>(), bytes, trust);
}

}  // namespace ferry::vm
