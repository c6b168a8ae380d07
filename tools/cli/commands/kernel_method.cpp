#include "tools/cli/commands/kernel_method.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "tools/cli/commands/array_accesses.h"
#include "tools/cli/program/target_classes.h"
#include "tools/cli/support/failure.h"
#include "vm/bytecode/bytecode.h"

namespace ferry::tools {
namespace {

using hwbridge::JavaMethod;
using hwbridge::JavaType;

// Leaves out the JDK's, those that javac has made, and those whose class no manifest can name.
bool isProgramsStatic(const std::string& className, std::string_view field) {
  char initial = className[className.rfind('.') + 1];
  return !className.starts_with("java.") && !field.starts_with('$') && initial >= 'A' && initial <= 'Z';
}

void findFieldsRead(const vm::ClassFile& owner, const vm::MethodInfo& method, JavaMethod& described) {
  auto add = [](std::vector<hwbridge::Parameter>& known, std::string_view descriptor, const std::string& name) {
    if (std::ranges::count(known, name, &hwbridge::Parameter::name) != 0) return;
    known.push_back({JavaType::ofDescriptor(descriptor), name});
  };
  for (uint32_t bci = 0; bci < method.code.bytecode.size();) {
    vm::Bytecode instruction = vm::decodeBytecode(method.code.bytecode, bci);
    bci = instruction.nextBci;
    if (instruction.opcode != vm::Opcode::getfield && instruction.opcode != vm::Opcode::getstatic) continue;
    vm::MemberReference field = owner.pool.member(instruction.operand);
    std::string_view holder = owner.pool.text(field.classIndex);
    if (instruction.opcode == vm::Opcode::getstatic) {
      std::string className = vm::dottedName(holder);
      if (isProgramsStatic(className, field.name)) {
        add(described.statics, field.descriptor, fmt::format("{}.{}", className, field.name));
      }
    } else if (holder == owner.name && (method.flags & vm::kStatic) == 0) {
      add(described.fields, field.descriptor, fmt::format("this.{}", field.name));
    }
  }
}

JavaMethod describe(const vm::ClassFile& owner, const vm::MethodInfo& method) {
  bool hasCode = !method.code.bytecode.empty();
  bool isStatic = (method.flags & vm::kStatic) != 0;
  std::map<int, std::string> names = owner.parameterNames(method);
  JavaMethod described;
  std::vector<hwbridge::Parameter>& parameters = described.signature.parameters;
  int slot = isStatic ? 0 : 1;
  described.signature.result = JavaType::ofDescriptor(vm::forEachParameter(method.descriptor, [&](auto descriptor) {
    std::string name = names.contains(slot) ? names[slot] : fmt::format("p{}", parameters.size());
    parameters.push_back({JavaType::ofDescriptor(descriptor), name});
    names[slot] = name;
    slot += vm::slotCount(vm::basicTypeOf(descriptor));
  }));
  if (!hasCode) return described;
  if (auto fault = vm::checkCodeStructure(owner, method)) failToStart("{} is damaged: {}", method.name, *fault);
  findFieldsRead(owner, method, described);
  if (!isStatic) names[0] = "this";
  findArrayAccesses(owner, method, names, described);
  return described;
}

}  // namespace

Target programOfMethod(const std::string& method, Target program) {
  std::string className = method.substr(0, method.rfind('.', method.find('(')));
  if (program.name.empty())
    program.name = std::filesystem::exists(className + ".java") ? className + ".java" : className;
  program.isJar = program.name.ends_with(".jar");
  return program;
}

JavaMethod findJavaMethod(const std::string& text, Target program) {
  std::string name = text.substr(0, text.find('('));
  std::string descriptor = text.substr(name.size());
  size_t dot = name.rfind('.');
  if (dot == std::string::npos && descriptor.empty()) {
    failUsage("`{}` names no method; give Class.method, or a signature such as \"int (int[] data)\"", text);
  }
  if (dot == std::string::npos || text.find(' ') != std::string::npos) {
    return {hwbridge::Signature::parse(text, {"the signature"}), {}};
  }

  std::string className = name.substr(0, dot);
  program = programOfMethod(text, std::move(program));
  std::vector<std::string> known;
  std::map<std::string, JavaMethod> found;
  forEachClassOf(program, [&](const vm::ClassFile& owner) {
    bool isOwner = JavaType{className}.matches(fmt::format("L{};", owner.name));
    for (const vm::MethodInfo& method : owner.methods) {
      if (method.name.starts_with('<') || (method.flags & vm::kSynthetic) != 0) continue;
      known.push_back(fmt::format("{}.{}", vm::dottedName(owner.name), method.name));
      if (isOwner && method.name == name.substr(dot + 1) && method.descriptor.starts_with(descriptor)) {
        found.emplace(fmt::format("{}{}", known.back(), method.descriptor), describe(owner, method));
      }
    }
  });
  if (found.empty()) failToStart("{} has no method {}{}", program.name, text, hwbridge::suggestion(name, known));
  if (found.size() > 1) {
    std::string choices;
    for (const auto& [choice, method] : found) choices += fmt::format("\n  '{}'", choice);
    failToStart("several methods are called {}; name one of them:{}", text, choices);
  }
  return found.begin()->second;
}

}  // namespace ferry::tools
