// The wording of faults that several parts of the parser can find.
#include "vm/classfile/parse_context.h"

#include "vm/classfile/spelling.h"

namespace ferry::vm {

std::string_view constantTagName(ConstantTag tag) {
  switch (tag) {
    case ConstantTag::Unusable: break;
    case ConstantTag::Utf8: return "Utf8";
    case ConstantTag::Integer: return "Integer";
    case ConstantTag::Float: return "Float";
    case ConstantTag::Long: return "Long";
    case ConstantTag::Double: return "Double";
    case ConstantTag::Class: return "Class";
    case ConstantTag::String: return "String";
    case ConstantTag::Fieldref: return "Fieldref";
    case ConstantTag::Methodref: return "Methodref";
    case ConstantTag::InterfaceMethodref: return "InterfaceMethodref";
    case ConstantTag::NameAndType: return "NameAndType";
    case ConstantTag::MethodHandle: return "MethodHandle";
    case ConstantTag::MethodType: return "MethodType";
    case ConstantTag::Dynamic: return "Dynamic";
    case ConstantTag::InvokeDynamic: return "InvokeDynamic";
    case ConstantTag::Module: return "Module";
    case ConstantTag::Package: return "Package";
  }
  return "Unusable";
}

bool ParseContext::checkFieldSpelling(NameAndType field) {
  if (!isUnqualifiedName(field.name)) return fail("illegal name \"", field.name, "\"");
  return isFieldDescriptor(field.descriptor, file.majorVersion) ||
         fail("illegal field descriptor \"", field.descriptor, "\"");
}

bool ParseContext::checkMethodSpelling(NameAndType method) {
  if (!isMethodName(method.name)) return fail("illegal method name \"", method.name, "\"");
  bool isLegal = isMethodDescriptor(method.descriptor, file.majorVersion) &&
                 descriptorSuitsMethod(method.name, method.descriptor, file.majorVersion);
  return isLegal || fail("illegal method descriptor \"", method.descriptor, "\" for ", method.name);
}

void ParseContext::append(std::string_view text) { fault_ += text; }
void ParseContext::append(size_t number) { fault_ += std::to_string(number); }

}  // namespace ferry::vm
