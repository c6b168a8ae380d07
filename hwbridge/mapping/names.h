// From the names that a user types to classes, methods and fields. Each function throws an InputError that gives the
// near match.
#pragma once

#include <functional>

#include "vm/loading/loader.h"

namespace ferry::hwbridge {

// The dotted names of the classes on the class path.
using ClassLister = std::function<std::vector<std::string>()>;

// "app.Align.align([B[B[[III)I": a class, a member, and perhaps a descriptor or the start of one.
struct MemberName {
  explicit MemberName(std::string_view text);

  std::string className;
  std::string member;  // With the descriptor.
};

// The package may be left out, and a nested class may follow a dot. The class is not initialised.
vm::Class& findNamedClass(vm::Thread& thread, vm::Loader& loader, const std::string& name, const ClassLister& list);
// The overloads that the class declares. There is at least one, and each has a body.
std::vector<vm::Method*> findNamedMethods(vm::Class& type, std::string_view member);
// Of the class or a superclass.
const vm::Field& findNamedField(vm::Class& type, std::string_view name, bool wantsStatic);
// The slots of parameters that are references: `this`, a name from the class file, a position from 0, or `*` for all.
std::vector<int> findNamedArguments(const vm::Method& method, const std::string& name);

}  // namespace ferry::hwbridge
