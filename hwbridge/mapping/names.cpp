#include "hwbridge/mapping/names.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "hwbridge/manifest/input_error.h"
#include "hwbridge/manifest/signature.h"
#include "vm/calls/exceptions.h"
#include "vm/calls/known.h"
#include "vm/loading/class_loading.h"

namespace ferry::hwbridge {
namespace {

constinit vm::KnownClass classNotFound{"java/lang/ClassNotFoundException"};

// Null if there is no such class.
vm::Class* tryToLoad(vm::Thread& thread, vm::Loader& loader, std::string name) {
  std::ranges::replace(name, '.', '/');
  for (size_t slash = 0; slash != std::string::npos;) {
    vm::HandleScope scope(thread);
    vm::Result<vm::Class*> found = vm::findClass(thread, loader, name);
    if (found.ok()) return found.value();
    vm::Handle error = thread.takeException();
    if (!classNotFound.isSupertypeOf(vm::classOf(error))) {
      refuse("cannot load {}: {}", vm::dottedName(name), vm::describeThrowable(thread, error));
    }
    slash = name.rfind('/');
    if (slash != std::string::npos) name[slash] = '$';
  }
  return nullptr;
}

}  // namespace

MemberName::MemberName(std::string_view text) {
  size_t dot = text.substr(0, text.find('(')).rfind('.');
  if (dot == std::string_view::npos || dot == 0 || dot + 1 == text.size()) refuse("`{}` is not Class.member", text);
  className = text.substr(0, dot);
  member = text.substr(dot + 1);
}

vm::Class& findNamedClass(vm::Thread& thread, vm::Loader& loader, const std::string& name, const ClassLister& list) {
  if (vm::Class* type = tryToLoad(thread, loader, name)) return *type;
  std::vector<std::string> known = list();
  std::vector<std::string> matches;
  for (std::string& candidate : known) {
    std::string descriptor = "L" + candidate + ";";
    std::ranges::replace(descriptor, '.', '/');
    if (JavaType{name}.matches(descriptor)) matches.push_back(candidate);
    if (name.find('.') == std::string::npos) candidate.erase(0, candidate.rfind('.') + 1);
  }
  if (matches.size() > 1) refuse("several classes are called {}; choose from {}", name, fmt::join(matches, ", "));
  vm::Class* type = matches.empty() ? nullptr : tryToLoad(thread, loader, matches.front());
  if (type == nullptr) refuse("there is no class `{}` on the class path{}", name, suggestion(name, known));
  return *type;
}

std::vector<vm::Method*> findNamedMethods(vm::Class& type, std::string_view member) {
  std::string_view name = member.substr(0, member.find('('));
  std::string_view descriptor = member.substr(name.size());
  std::vector<vm::Method*> found;
  std::vector<std::string> names;
  std::vector<std::string> overloads;
  for (vm::Method* method : type.methods) {
    if (method->name().starts_with('<') || method->is(vm::kBridge)) continue;
    if (std::ranges::count(names, method->name()) == 0) names.emplace_back(method->name());
    if (method->name() != name) continue;
    overloads.push_back(fmt::format("{}{}", name, method->descriptor()));
    if (method->descriptor().starts_with(descriptor) && !method->code().bytecode.empty()) found.push_back(method);
  }
  if (!found.empty()) return found;
  if (std::ranges::any_of(overloads, [&](const std::string& overload) { return overload.starts_with(member); })) {
    refuse("{}.{} is abstract or native; name a method that has a Java body", type.javaName(), member);
  }
  for (vm::Class* super = type.super; super != nullptr && overloads.empty(); super = super->super) {
    if (std::ranges::count(super->methods, name, &vm::Method::name) == 0) continue;
    refuse("{} inherits `{}`; did you mean `{}.{}`?", type.javaName(), name, super->javaName(), member);
  }
  refuse("{} has no method `{}`{}", type.javaName(), member, suggestion(member, overloads.empty() ? names : overloads));
}

const vm::Field& findNamedField(vm::Class& type, std::string_view name, bool wantsStatic) {
  std::vector<std::string> names;
  for (vm::Class* holder = &type; holder != nullptr; holder = holder->super) {
    for (const vm::Field& field : holder->fields) {
      if (field.isInjected) continue;
      if (field.name() == name && field.is(vm::kStatic) == wantsStatic) return field;
      if (field.name() == name) refuse("{}.{} is {}static", type.javaName(), name, wantsStatic ? "not " : "");
      if (field.is(vm::kStatic) == wantsStatic) names.emplace_back(field.name());
    }
  }
  refuse("{} has no {}field `{}`{}", type.javaName(), wantsStatic ? "static " : "", name, suggestion(name, names));
}

std::vector<int> findNamedArguments(const vm::Method& method, const std::string& name) {
  std::map<int, std::string> namesBySlot = method.holder->file->parameterNames(*method.info);
  std::vector<std::string> choices;
  int position = method.is(vm::kStatic) ? 0 : -1;
  std::vector<int> found;
  method.forEachArgument([&](vm::BasicType type, int slot) {
    std::string number = position < 0 ? "this" : std::to_string(position);
    bool hasName = position++ >= 0 && namesBySlot.contains(slot);
    if (type != vm::BasicType::Reference) return;
    if (name == "*" || name == number || (hasName && name == namesBySlot[slot])) found.push_back(slot);
    choices.push_back(hasName ? fmt::format("{} ({})", namesBySlot[slot], number) : number);
  });
  if (name == "*" || !found.empty()) return found;
  refuse("{} has no parameter `{}` that is an array or an object{}{}", method.sourceSignature(), name,
         choices.empty() ? "" : "; choose from ", fmt::join(choices, ", "));
}

}  // namespace ferry::hwbridge
