// Modules, and the boot loader's packages. The library tells the VM of each module and of each right that it grants.
#include <set>

#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "vm/loading/class_loading.h"
#include "vm/loading/modules.h"
#include "vm/support/jdk_image.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constexpr std::string_view kModuleClass = "java/lang/Module";
constinit KnownField moduleLoader{kModuleClass, "loader"};
constinit KnownField moduleName{kModuleClass, "name"};

void define(Thread& thread, Handle module, bool isOpen, Handle /*version*/, Handle /*location*/, Handle names) {
  std::vector<std::string> packages(names ? heap::length(names) : 0);
  for (size_t index = 0; index < packages.size(); index++) {
    HandleScope scope(thread);
    packages[index] = internalName(thread, heap::loadElement<Handle>(thread, names, index));
    if (isOpen) addExports(moduleIdOf(thread, module), packages[index], kAllModules);
  }
  defineModule(thread, Loader::of(thread, heap::load<Handle>(thread, module, moduleLoader)), module, packages);
}

void grantReading(Thread& thread, Handle reader, Handle read) {
  addReads(moduleIdOf(thread, reader), read ? moduleIdOf(thread, read) : kAllUnnamedModules);
}

void exportToOne(Thread& thread, Handle module, Handle package, Handle audience) {
  addExports(moduleIdOf(thread, module), internalName(thread, package), moduleIdOf(thread, audience));
}

template <ModuleId kGroup>
void exportToGroup(Thread& thread, Handle module, Handle package) {
  addExports(moduleIdOf(thread, module), internalName(thread, package), kGroup);
}

void setUnnamedModule(Thread& /*thread*/, Handle module) { setBootUnnamedModule(module); }

// A package counts from when its first class is loaded. The library cannot describe one that is in no module of the
// JDK's image, such as that of a proxy.
std::set<std::string_view> loadedBootPackages() {
  std::set<std::string_view> packages;
  for (Class* type : Loader::boot().definedClasses()) {
    if (type->isFromJdkImage && runtime().image->moduleOf(type->name) != nullptr) packages.insert(type->packageName());
  }
  return packages;
}

Result<Handle> getSystemPackageNames(Thread& thread) {
  return mapToArray(thread, known::stringClass, loadedBootPackages(),
                    [&](std::string_view package) { return newString(thread, package); });
}

Result<Handle> getSystemPackageLocation(Thread& thread, Handle name) {
  std::string package = toModifiedUtf8(thread, name);
  Handle module = Loader::boot().findModule(package);
  if (!module || !loadedBootPackages().contains(package)) return Handle();
  return newString(thread, "jrt:/" + toModifiedUtf8(thread, heap::load<Handle>(thread, module, moduleName)));
}

}  // namespace

void bindModule(NativeRegistry& natives) {
  natives.bind<&define>(kModuleClass, "defineModule0",
                        "(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V", Site::Node0);
  natives.bind<&grantReading>(kModuleClass, "addReads0", "(Ljava/lang/Module;Ljava/lang/Module;)V", Site::Node0);
  natives.bind<&exportToOne>(kModuleClass, "addExports0", "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V",
                             Site::Node0);
  natives.bind<&exportToGroup<kAllModules>>(kModuleClass, "addExportsToAll0", "(Ljava/lang/Module;Ljava/lang/String;)V",
                                            Site::Node0);
  natives.bind<&exportToGroup<kAllUnnamedModules>>(kModuleClass, "addExportsToAllUnnamed0",
                                                   "(Ljava/lang/Module;Ljava/lang/String;)V", Site::Node0);

  constexpr std::string_view kBootLoader = "jdk/internal/loader/BootLoader";
  natives.bind<&setUnnamedModule>(kBootLoader, "setBootLoaderUnnamedModule0", "(Ljava/lang/Module;)V", Site::Local);
  natives.bind<&getSystemPackageNames>(kBootLoader, "getSystemPackageNames", "()[Ljava/lang/String;", Site::Node0);
  natives.bind<&getSystemPackageLocation>(kBootLoader, "getSystemPackageLocation",
                                          "(Ljava/lang/String;)Ljava/lang/String;", Site::Node0);
}

}  // namespace ferry::stdlib
