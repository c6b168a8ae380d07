// The listing follows the order of the file. Instructions keep the spelling that the file has, and their operands are
// resolved. Each operand is shown as whatever it really refers to, so a wrong one cannot mislead or crash the listing.
#include "vm/bytecode/disassembler.h"

#include <bit>
#include <charconv>
#include <cstdio>

#include "vm/bytecode/bytecode.h"
#include "vm/classfile/modified_utf8.h"

namespace ferry::vm {
namespace {

using std::to_string;

// Class-file text as UTF-8, with whatever a terminal would not show escaped as in Java source.
std::string printable(std::string_view text) {
  std::string out;
  for (char character : encodeUtf8(decodeModifiedUtf8(text))) {
    auto byte = static_cast<uint8_t>(character);
    if (character == '\n') {
      out += "\\n";
    } else if (character == '\t') {
      out += "\\t";
    } else if (byte < ' ' || byte == 0x7f) {
      char escape[8];
      std::snprintf(escape, sizeof escape, "\\u%04x", byte);
      out += escape;
    } else {
      if (character == '"' || character == '\\') out += '\\';
      out += character;
    }
  }
  return out;
}

template <typename Floating>
std::string shortestDecimal(Floating value) {
  char digits[32];
  return {digits, std::to_chars(digits, digits + sizeof digits, value).ptr};
}

std::string rightAligned(const std::string& text, size_t width) {
  return std::string(width > text.size() ? width - text.size() : 0, ' ') + text;
}

std::string describeMember(std::string_view name, std::string_view descriptor) {
  return printable(name) + ":" + printable(descriptor);
}

std::string describeConstant(const ConstantPool& pool, uint16_t index) {
  static constexpr const char* kHandleKinds[] = {"getField",      "getStatic",        "putField",
                                                 "putStatic",     "invokeVirtual",    "invokeStatic",
                                                 "invokeSpecial", "newInvokeSpecial", "invokeInterface"};
  switch (pool.tag(index)) {
    case ConstantTag::Integer: return "int " + to_string(static_cast<int32_t>(pool.bits(index)));
    case ConstantTag::Long: return "long " + to_string(static_cast<int64_t>(pool.bits(index)));
    case ConstantTag::Float:
      return "float " + shortestDecimal(std::bit_cast<float>(static_cast<uint32_t>(pool.bits(index))));
    case ConstantTag::Double: return "double " + shortestDecimal(std::bit_cast<double>(pool.bits(index)));
    case ConstantTag::String: return "\"" + printable(pool.text(index)) + "\"";
    case ConstantTag::Class:
    case ConstantTag::MethodType: return printable(pool.text(index));
    case ConstantTag::Fieldref:
    case ConstantTag::Methodref:
    case ConstantTag::InterfaceMethodref: {
      MemberReference member = pool.member(index);
      return printable(pool.text(member.classIndex)) + "." + describeMember(member.name, member.descriptor);
    }
    case ConstantTag::MethodHandle: {
      MethodHandleReference handle = pool.methodHandle(index);
      return kHandleKinds[static_cast<int>(handle.kind) - 1] + (" " + describeConstant(pool, handle.memberIndex));
    }
    case ConstantTag::Dynamic:
    case ConstantTag::InvokeDynamic: {
      DynamicReference site = pool.dynamic(index);
      return describeMember(site.name, site.descriptor) + " (bootstrap " + to_string(site.bootstrapIndex) + ")";
    }
    default: return "<bad constant " + to_string(index) + ">";
  }
}

// `gap` goes before each case.
std::string describeSwitch(const SwitchTable& table, const std::string& gap) {
  auto bci = [](uint32_t target) { return to_string(static_cast<int32_t>(target)); };
  std::string text;
  for (uint32_t i = 0; i < table.size(); i++)
    text += gap + to_string(table.key(i)) + " -> " + bci(table.target(i)) + ",";
  return text + gap + "default -> " + bci(table.defaultTarget());
}

std::string describeInstruction(const ConstantPool& pool, Bytes code, uint32_t bci, const std::string& caseGap) {
  if (bci >= code.size()) return "<outside the code>";
  if (!isOpcode(code[bci])) return "<unknown opcode " + to_string(code[bci]) + ">";
  const OpcodeInfo* info = &opcodeInfo(static_cast<Opcode>(code[bci]));
  std::string name(info->name);
  if (!checkedInstructionLength(code, bci)) return "<malformed " + name + ">";

  Bytecode instruction = decodeBytecode(code, bci);
  if (info->operands == Operands::Wide) {
    info = &opcodeInfo(instruction.opcode);
    name += " " + std::string(info->name);
  }
  auto index = static_cast<uint16_t>(instruction.operand);
  switch (info->operands) {
    case Operands::None:
    case Operands::Wide: break;
    case Operands::Immediate8:
    case Operands::Immediate16:
    case Operands::Local:
    case Operands::Branch16:
    case Operands::Branch32: return name + " " + to_string(instruction.operand);
    case Operands::Increment:
      return name + " " + to_string(instruction.operand) + ", " + to_string(instruction.operand2);
    case Operands::Pool8:
    case Operands::Pool16:
    case Operands::InterfaceCall:
    case Operands::DynamicCall: return name + " " + describeConstant(pool, index);
    case Operands::MultiArray:
      return name + " " + describeConstant(pool, index) + ", " + to_string(instruction.operand2);
    case Operands::ArrayType: {
      BasicType element = newarrayElementType(instruction.operand);
      if (element == BasicType::Void) return name + " <bad type " + to_string(instruction.operand) + ">";
      return name + " " + sourceTypeName(std::string(1, static_cast<char>(element)));
    }
    case Operands::TableSwitch:
    case Operands::LookupSwitch: return name + describeSwitch(SwitchTable(code, bci), caseGap);
  }
  return name;
}

struct FlagName {
  uint16_t flag;
  const char* name;
};

constexpr FlagName kClassFlags[] = {{kPublic, "public"},       {kFinal, "final"},           {kAbstract, "abstract"},
                                    {kSynthetic, "synthetic"}, {kAnnotation, "annotation"}, {kEnum, "enum"}};
constexpr FlagName kFieldFlags[] = {{kPublic, "public"},       {kPrivate, "private"},     {kProtected, "protected"},
                                    {kStatic, "static"},       {kFinal, "final"},         {kVolatile, "volatile"},
                                    {kTransient, "transient"}, {kSynthetic, "synthetic"}, {kEnum, "enum"}};
constexpr FlagName kMethodFlags[] = {{kPublic, "public"},     {kPrivate, "private"}, {kProtected, "protected"},
                                     {kStatic, "static"},     {kFinal, "final"},     {kSynchronized, "synchronized"},
                                     {kBridge, "bridge"},     {kVarargs, "varargs"}, {kNative, "native"},
                                     {kAbstract, "abstract"}, {kStrict, "strictfp"}, {kSynthetic, "synthetic"}};

// Each word is followed by a space.
std::string describeFlags(uint16_t flags, std::span<const FlagName> names) {
  std::string words;
  for (const FlagName& candidate : names) {
    if (flags & candidate.flag) words += std::string(candidate.name) + " ";
  }
  return words;
}

class Listing {
 public:
  explicit Listing(const ClassFile& file) : file_(file), pool_(file.pool) {}

  std::string write() && {
    writeHeader();
    if (!file_.fields.empty()) line("");
    for (const FieldInfo& field : file_.fields) writeField(field);
    for (const MethodInfo& method : file_.methods) writeMethod(method);
    writeBootstrapMethods();
    return std::move(out_);
  }

 private:
  void line(const std::string& text) { out_.append(text).push_back('\n'); }

  void writeClassList(const AttributeTable& table, std::string_view attribute, const std::string& label) {
    for (uint16_t index : file_.indexList(table, attribute)) line(label + describeConstant(pool_, index));
  }

  void writeHeader() {
    const char* kind = file_.flags & kInterface ? "interface " : "class ";
    if (file_.flags & kModule) kind = "module ";
    line(describeFlags(file_.flags, kClassFlags) + kind + printable(file_.name));
    if (!file_.superName.empty()) line("  extends " + printable(file_.superName));
    for (std::string_view name : file_.interfaceNames) line("  implements " + printable(name));
    writeClassList(file_.attributes, "PermittedSubclasses", "  permits ");
    if (Bytes host = file_.attributes.find(pool_, "NestHost"); !host.empty()) {
      line("  nest host " + describeConstant(pool_, loadU2(host.data())));
    }
    writeClassList(file_.attributes, "NestMembers", "  nest member ");
    line("  version " + to_string(file_.majorVersion) + "." + to_string(file_.minorVersion));
    if (!file_.sourceFile().empty()) line("  source " + printable(file_.sourceFile()));
  }

  void writeField(const FieldInfo& field) {
    std::string value = field.constantValue == 0 ? "" : " = " + describeConstant(pool_, field.constantValue);
    line("field " + describeFlags(field.flags, kFieldFlags) + describeMember(field.name, field.descriptor) + value);
  }

  void writeMethod(const MethodInfo& method) {
    line("\nmethod " + describeFlags(method.flags, kMethodFlags) + describeMember(method.name, method.descriptor));
    writeClassList(method.attributes, "Exceptions", "  throws ");
    const Code& code = method.code;
    if (code.bytecode.empty()) return;
    line("  stack " + to_string(code.maxStack) + ", locals " + to_string(code.maxLocals));
    writeInstructions(code);
    for (const ExceptionHandler& handler : code.handlers) {
      std::string type = handler.catchType == 0 ? "any" : describeConstant(pool_, handler.catchType);
      line("  catch " + type + " from " + to_string(handler.startBci) + " to " + to_string(handler.endBci) + " -> " +
           to_string(handler.handlerBci));
    }
  }

  // By bci; -1 where no line starts.
  std::vector<int> findLineStarts(const Code& code) const {
    std::vector<int> lines(code.bytecode.size(), -1);
    for (const Attribute& attribute : code.attributes.all(pool_)) {
      if (attribute.name != "LineNumberTable") continue;
      ByteReader in(attribute.data);
      for (uint16_t count = in.u2(); count > 0; count--) {
        uint16_t start = in.u2();
        uint16_t number = in.u2();
        if (start < lines.size() && lines[start] < 0) lines[start] = number;
      }
    }
    return lines;
  }

  // Stops at an instruction of unknown length, since nothing says where the next one starts.
  void writeInstructions(const Code& code) {
    std::vector<int> lines = findLineStarts(code);
    for (uint32_t bci = 0; bci < code.bytecode.size();) {
      if (lines[bci] >= 0) line("  line " + to_string(lines[bci]));
      line(rightAligned(to_string(bci), 8) + ": " + describeInstruction(pool_, code.bytecode, bci, "\n            "));
      std::optional<uint32_t> length = checkedInstructionLength(code.bytecode, bci);
      if (!length) return;
      bci += *length;
    }
  }

  void writeBootstrapMethods() {
    for (size_t i = 0; i < file_.bootstrapMethods.size(); i++) {
      const BootstrapMethod& method = file_.bootstrapMethods[i];
      line("\nbootstrap " + to_string(i) + ": " + describeConstant(pool_, method.methodHandle));
      for (uint16_t argument : method.arguments) line("  " + describeConstant(pool_, argument));
    }
  }

  const ClassFile& file_;
  const ConstantPool& pool_;
  std::string out_;
};

}  // namespace

std::string disassemble(const ClassFile& classFile) { return Listing(classFile).write(); }

std::string describeBytecode(const ClassFile& classFile, const MethodInfo& method, uint32_t bci) {
  return describeInstruction(classFile.pool, method.code.bytecode, bci, " ");
}

}  // namespace ferry::vm
