// Which classes have their assertions enabled. The most specific -ea or -da wins, and among equals the last.
//
// A class loader takes its own copy of the rules only if the program changes them.
#include <optional>

#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "vm/loading/class_loading.h"
#include "vm/runtime/runtime.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

// Ends the scope of a rule about a package and its subpackages. By itself it means the unnamed package.
constexpr std::string_view kPackageSuffix = "...";

constexpr std::string_view kDirectives = "java/lang/AssertionStatusDirectives";
constinit KnownClass directivesClass{kDirectives};
constinit KnownField classNames{kDirectives, "classes"};
constinit KnownField classSettings{kDirectives, "classEnabled"};
constinit KnownField packageNames{kDirectives, "packages"};
constinit KnownField packageSettings{kDirectives, "packageEnabled"};
constinit KnownField defaultSetting{kDirectives, "deflt"};

std::optional<bool> settingFor(std::string_view scope) {
  std::optional<bool> setting;
  for (const AssertionRule& rule : runtime().options.assertions) {
    if (rule.scope == scope) setting = rule.enabled;
  }
  return setting;
}

std::string enclosingPackage(const std::string& name) {
  size_t dot = name.rfind('.');
  return name.substr(0, dot == std::string::npos ? 0 : dot);
}

bool desiredAssertionStatus(Thread& thread, Handle mirror) {
  Class& type = classFromMirror(thread, mirror);
  if (type.file == nullptr) return false;
  std::string name = type.javaName();
  if (std::optional<bool> setting = settingFor(name)) return *setting;
  std::string package = enclosingPackage(name);
  do {
    if (std::optional<bool> setting = settingFor(package + std::string(kPackageSuffix))) return *setting;
    package = enclosingPackage(package);
  } while (!package.empty());
  return type.loader->isBoot() ? runtime().options.systemAssertions : settingFor("").value_or(false);
}

Result<void> copyRules(Thread& thread, Handle directives, bool aboutPackages) {
  std::vector<std::string> names;
  std::vector<uint8_t> settings;
  for (const AssertionRule& rule : runtime().options.assertions) {
    if (rule.scope.empty() || rule.scope.ends_with(kPackageSuffix) != aboutPackages) continue;
    names.push_back(rule.scope.substr(0, rule.scope.size() - (aboutPackages ? kPackageSuffix.size() : 0)));
    settings.push_back(rule.enabled ? 1 : 0);
  }
  Handle nameArray = FERRY_TRY(newStringArray(thread, names));
  Handle settingArray = FERRY_TRY(newPrimitiveArray(thread, BasicType::Boolean, heap::length(nameArray)));
  heap::writeBytes(thread, settingArray, gc::kElementsOffset, settings.data(), settings.size());
  heap::store<Handle>(thread, directives, aboutPackages ? packageNames : classNames, nameArray);
  heap::store<Handle>(thread, directives, aboutPackages ? packageSettings : classSettings, settingArray);
  return {};
}

Result<Handle> retrieveDirectives(Thread& thread) {
  Handle directives = FERRY_TRY(newInstance(thread, *FERRY_TRY(directivesClass.get(thread))));
  FERRY_TRY(copyRules(thread, directives, /*aboutPackages=*/false));
  FERRY_TRY(copyRules(thread, directives, /*aboutPackages=*/true));
  heap::store<bool>(thread, directives, defaultSetting, settingFor("").value_or(false));
  return directives;
}

}  // namespace

void bindAssertions(NativeRegistry& natives) {
  natives.bind<&desiredAssertionStatus>("java/lang/Class", "desiredAssertionStatus0", "(Ljava/lang/Class;)Z",
                                        Site::Local);
  natives.bind<&retrieveDirectives>("java/lang/ClassLoader", "retrieveDirectives",
                                    "()Ljava/lang/AssertionStatusDirectives;", Site::Local);
}

}  // namespace ferry::stdlib
