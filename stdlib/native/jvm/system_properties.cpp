// The system properties that come from the VM and the command line. The JDK adds those of the platform.
#include <jni.h>

#include <cstdlib>

#include "stdlib/native/jvm/exports.h"
#include "vm/native/jni_methods.h"
#include "vm/runtime/runtime.h"

using namespace ferry::vm;

namespace {

// Where Debian's own `java` looks for JNI libraries.
std::string defaultLibraryPath() {
  std::string system =
      "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:"
      "/usr/lib/jni:/lib:/usr/lib";
  const char* user = std::getenv("LD_LIBRARY_PATH");
  return user != nullptr ? user + (":" + system) : system;
}

// Of two with the same name, the later one counts.
std::vector<std::pair<std::string, std::string>> systemProperties(const Options& options) {
  std::vector<std::pair<std::string, std::string>> properties{
      {"java.home", options.jdkHome},
      {"java.class.path", ""},
      {"java.library.path", defaultLibraryPath()},
      {"sun.boot.library.path", options.jdkHome + "/lib"},
      {"java.vm.specification.name", "Java Virtual Machine Specification"},
      {"java.vm.specification.vendor", "Oracle Corporation"},
      {"java.vm.specification.version", "17"},
      {"java.vm.name", "Ferry"},
      {"java.vm.vendor", "Ferry"},
      {"java.vm.version", "17"},
      {"java.vm.info", options.jitMode == JitMode::Off ? "interpreted mode" : "mixed mode"},
      {"jdk.debug", "release"},
  };
  if (options.jitMode != JitMode::Off) properties.emplace_back("sun.management.compiler", "Ferry LLVM");
  properties.insert(properties.end(), options.properties.begin(), options.properties.end());
  return properties;
}

}  // namespace

// Names and values in turn. They are decoded as file names are, so that a path among them finds its file.
FERRY_JVM_EXPORT jobjectArray JVM_GetProperties(JNIEnv* env) {
  auto* newPlatformString = reinterpret_cast<jstring (*)(JNIEnv*, const char*)>(findInLibjava("JNU_NewStringPlatform"));
  auto properties = systemProperties(runtime().options);
  auto length = static_cast<jsize>(2 * properties.size());
  jobjectArray texts = env->NewObjectArray(length, env->FindClass("java/lang/String"), nullptr);
  for (jsize index = 0; index < length && !env->ExceptionCheck(); index++) {
    const auto& [name, value] = properties[index / 2];
    env->SetObjectArrayElement(texts, index, newPlatformString(env, (index % 2 == 0 ? name : value).c_str()));
  }
  return texts;
}
