#include "stdlib/entry_point.h"

#include <fmt/core.h>

#include <cstdio>

#include "stdlib/native/java_values.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/loading/class_linking.h"
#include "vm/loading/class_loading.h"
#include "vm/runtime/runtime.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constexpr std::string_view kLauncherHelper = "sun/launcher/LauncherHelper";
constinit KnownMethod makePlatformString{kLauncherHelper, "makePlatformString", "(Z[B)Ljava/lang/String;"};
constinit KnownMethod loadModuleMainClass{kLauncherHelper, "loadModuleMainClass",
                                          "(Ljava/lang/String;)Ljava/lang/Class;"};
constinit KnownMethod chooseMessageStream{kLauncherHelper, "initOutput", "(Z)V"};
constinit KnownMethod addExportsOrOpens{kLauncherHelper, "addExportsOrOpens", "(Ljava/lang/String;Z)V"};

constinit KnownMethod openJar{"java/util/jar/JarFile", "<init>", "(Ljava/lang/String;)V"};
constinit KnownMethod closeJar{"java/util/zip/ZipFile", "close", "()V"};
constinit KnownMethod getManifest{"java/util/jar/JarFile", "getManifest", "()Ljava/util/jar/Manifest;"};
constinit KnownMethod getMainAttributes{"java/util/jar/Manifest", "getMainAttributes", "()Ljava/util/jar/Attributes;"};
constinit KnownMethod getAttribute{"java/util/jar/Attributes", "getValue", "(Ljava/lang/String;)Ljava/lang/String;"};
constinit KnownMethod trim{"java/lang/String", "trim", "()Ljava/lang/String;"};
constinit KnownMethod getSystemClassLoader{"java/lang/ClassLoader", "getSystemClassLoader",
                                           "()Ljava/lang/ClassLoader;"};

constinit KnownClass classNotFound{"java/lang/ClassNotFoundException"};
constinit KnownClass noClassDefFound{"java/lang/NoClassDefFoundError"};

// By the locale's encoding, as `java` decodes its command line.
Result<Handle> decodeArgument(Thread& thread, std::string_view text) {
  Handle bytes = FERRY_TRY(newByteArray(thread, {reinterpret_cast<const uint8_t*>(text.data()), text.size()}));
  return FERRY_TRY(call(thread, makePlatformString, {/*printToStderr=*/1, bytes})).reference;
}

// Null if the jar has no manifest.
Result<Handle> readMainAttributes(Thread& thread, const std::string& jarPath) {
  Handle jar = FERRY_TRY(construct(thread, openJar, {FERRY_TRY(decodeArgument(thread, jarPath))}));
  Handle manifest = FERRY_TRY(call(thread, getManifest, {jar})).reference;
  FERRY_TRY(call(thread, closeJar, {jar}));
  if (!manifest) return Handle();
  return FERRY_TRY(call(thread, getMainAttributes, {manifest})).reference;
}

Result<Handle> findAttribute(Thread& thread, Handle attributes, std::string_view name) {
  if (!attributes) return Handle();
  return FERRY_TRY(call(thread, getAttribute, {attributes, FERRY_TRY(newString(thread, name))})).reference;
}

// Grants what the manifest asks of the module system, and returns the name of its main class.
Result<Handle> applyManifest(Thread& thread, const std::string& jarPath) {
  Result<Handle> attributes = readMainAttributes(thread, jarPath);
  if (!attributes.ok()) {
    failToStart(fmt::format("cannot read the manifest of {} ({}); build or download the jar again", jarPath,
                            describeThrowable(thread, thread.takeException())));
  }
  Handle mainClass = FERRY_TRY(findAttribute(thread, attributes.value(), "Main-Class"));
  if (!mainClass) {
    failToStart(
        fmt::format("{0} has no Main-Class in its manifest; name the class to run: vm run -cp {0} CLASS", jarPath));
  }
  if (FERRY_TRY(findAttribute(thread, attributes.value(), "Launcher-Agent-Class"))) {
    failToStart(fmt::format("{} has a Launcher-Agent-Class, and Ferry does not support Java agents", jarPath));
  }
  for (bool opens : {false, true}) {
    Handle packages = FERRY_TRY(findAttribute(thread, attributes.value(), opens ? "Add-Opens" : "Add-Exports"));
    if (packages) FERRY_TRY(call(thread, addExportsOrOpens, {packages, opens}));
  }
  return FERRY_TRY(call(thread, trim, {mainClass})).reference;
}

// If the module or its class is missing, the library says so and ends the process.
Result<Class*> findInModule(Thread& thread, Handle name) {
  FERRY_TRY(call(thread, chooseMessageStream, {/*printToStderr=*/1}));
  return &classFromMirror(thread, FERRY_TRY(call(thread, loadModuleMainClass, {name})).reference);
}

std::string explainLoadFailure(Thread& thread, const Program& program, const std::string& name, Handle error) {
  if (classNotFound.isSupertypeOf(classOf(error))) {
    if (program.kind == Program::Kind::Jar) {
      return fmt::format("{} does not contain its Main-Class, {}; correct the manifest or add the class", program.name,
                         name);
    }
    return fmt::format(
        "cannot find the class {} on the class path \"{}\"; give its full name, with the package, and its folder or "
        "jar with -cp",
        name, program.classPath);
  }
  std::string message = fmt::format("cannot load the main class {}: {}", name, describeThrowable(thread, error));
  if (noClassDefFound.isSupertypeOf(classOf(error))) {
    message += "; each class must lie under its package's folder, in a folder or jar on the class path";
  } else if (classOf(error).name == "java/lang/ClassFormatError" || classOf(error).name == "java/lang/VerifyError") {
    message += "; compile or download it again";
  }
  return message;
}

Method& findMain(Class& mainClass, const std::string& name) {
  Method* main = mainClass.findMethod("main", "([Ljava/lang/String;)V");
  if (main == nullptr) {
    failToStart(fmt::format("the class {} has no main method; add `public static void main(String[] args)`", name));
  }
  if (!main->is(kPublic) || !main->is(kStatic)) {
    failToStart(fmt::format("the main method of {} is not {}; declare it `public static void main(String[] args)`",
                            name, main->is(kPublic) ? "static" : "public"));
  }
  return *main;
}

}  // namespace

Result<Loader*> findApplicationLoader(Thread& thread) {
  return &Loader::of(thread, FERRY_TRY(call(thread, getSystemClassLoader)).reference);
}

Result<EntryPoint> findEntryPoint(Thread& thread, const Program& program) {
  Handle name = FERRY_TRY(program.kind == Program::Kind::Jar ? applyManifest(thread, program.name)
                                                             : decodeArgument(thread, program.name));
  std::string shownName = encodeUtf8(toUtf16(thread, name));
  Loader& loader = *FERRY_TRY(findApplicationLoader(thread));
  Result<Class*> mainClass = program.kind == Program::Kind::Module
                                 ? findInModule(thread, name)
                                 : findClass(thread, loader, internalName(thread, name));
  if (!mainClass.ok() || !linkClass(thread, *mainClass.value()).ok()) {
    failToStart(explainLoadFailure(thread, program, shownName, thread.takeException()));
  }

  Method& main = findMain(*mainClass.value(), shownName);
  Handle arguments = FERRY_TRY(mapToArray(thread, known::stringClass, program.arguments,
                                          [&](const std::string& text) { return decodeArgument(thread, text); }));
  return EntryPoint{mainClass.value(), &main, arguments, &loader};
}

void failToStart(std::string_view message) {
  fmt::print(stderr, "vm: {}\n", message);
  exitProcess(1);
}

}  // namespace ferry::stdlib
