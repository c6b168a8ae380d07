#include "tools/cli/program/target_classes.h"

#include <algorithm>

#include "tools/cli/program/class_path.h"
#include "tools/cli/program/jar.h"
#include "tools/cli/program/jdk.h"
#include "tools/cli/program/source_cache.h"
#include "tools/cli/support/failure.h"
#include "tools/cli/support/files.h"
#include "vm/support/jdk_image.h"

namespace ferry::tools {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<vm::ClassFile> findInternalName(const std::string& name, const vm::JdkImage& image,
                                                const ClassPath& classPath) {
  if (auto entry = image.find(name)) return parseClass(std::move(entry->bytes), name);
  std::string file = name + ".class";
  for (const std::string& entry : classPath) {
    if (fs::is_regular_file(entry)) {
      if (auto bytes = Jar(entry).readForThisRelease(file)) return parseClass(*std::move(bytes), file + " in " + entry);
    } else if (fs::exists(Path(entry) / file)) {
      return readClass(Path(entry) / file);
    }
  }
  return nullptr;
}

std::unique_ptr<vm::ClassFile> findClass(const Target& target) {
  std::string error;
  auto image = vm::JdkImage::open(findJdk(target.jdk), &error);
  if (image == nullptr) failToStart("cannot read the JDK's classes: {}; install the JDK again", error);
  ClassPath classPath = chooseClassPath(target.classPath);

  // In source code a dot also comes before a nested class, so java.util.Map.Entry is java/util/Map$Entry.
  std::string name = target.name;
  std::ranges::replace(name, '.', '/');
  while (true) {
    if (auto found = findInternalName(name, *image, classPath)) return found;
    size_t slash = name.rfind('/');
    if (slash == std::string::npos) break;
    name[slash] = '$';
  }
  failToStart("there is no class {} in the JDK or on the class path ({}); give its full name, and its place with -cp",
              target.name, join(classPath));
}

}  // namespace

void forEachClassOf(const Target& target, const std::function<void(const vm::ClassFile&)>& visit) {
  if (target.isJar) {
    bool isEmpty = true;
    Jar(target.name).forEachClass([&](const std::string& entryName, std::vector<uint8_t> bytes) {
      visit(*parseClass(std::move(bytes), entryName + " in " + target.name));
      isEmpty = false;
    });
    if (isEmpty) failToStart("{} holds no classes", target.name);
  } else if (target.name.ends_with(".java")) {
    CompiledSource compiled = compileCached(target.name, chooseClassPath(target.classPath), findJdk(target.jdk));
    for (const Path& file : classFilesUnder(compiled.classes)) visit(*readClass(file));
  } else if (target.name.ends_with(".class")) {
    visit(*readClass(target.name));
  } else {
    visit(*findClass(target));
  }
}

}  // namespace ferry::tools
