// A Throwable holds only compact positions. Names and line numbers are looked up here, if the program ever asks.
#include "stdlib/native/lang/stack_trace.h"

#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "vm/bytecode/null_message.h"
#include "vm/loading/loader.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constexpr std::string_view kElement = "java/lang/StackTraceElement";
constinit KnownClass elementClass{kElement};
constinit KnownField elementMirror{kElement, "declaringClassObject"};
constinit KnownField elementLoaderName{kElement, "classLoaderName"};
constinit KnownField elementModuleName{kElement, "moduleName"};
constinit KnownField elementModuleVersion{kElement, "moduleVersion"};
constinit KnownField elementClassName{kElement, "declaringClass"};
constinit KnownField elementMethodName{kElement, "methodName"};
constinit KnownField elementFileName{kElement, "fileName"};
constinit KnownField elementLineNumber{kElement, "lineNumber"};

constinit KnownField loaderName{"java/lang/ClassLoader", "name"};
constinit KnownField moduleName{"java/lang/Module", "name"};
constinit KnownField moduleDescriptor{"java/lang/Module", "descriptor"};
constinit KnownField descriptorVersion{"java/lang/module/ModuleDescriptor", "version"};
constinit KnownField versionText{"java/lang/module/ModuleDescriptor$Version", "version"};

// Null as soon as a link of the chain is.
Handle follow(Thread& thread, Handle object, std::initializer_list<KnownField*> chain) {
  for (KnownField* field : chain) {
    if (object) object = heap::load<Handle>(thread, object, *field);
  }
  return object;
}

Result<Handle> captureStackTrace(Thread& thread, Handle self, int32_t /*unused*/) {
  FERRY_TRY(fillInStackTrace(thread, self));
  return self;
}

Result<void> initStackTraceElements(Thread& thread, Handle elements, Handle throwable) {
  std::vector<CodePosition> positions = readBacktrace(thread, throwable);
  // Another thread may have filled the throwable in again since the array was sized.
  if (positions.size() != static_cast<size_t>(heap::length(elements))) {
    return throwNew(thread, "java/lang/IndexOutOfBoundsException");
  }
  for (size_t index = 0; index < positions.size(); index++) {
    HandleScope scope(thread);
    FERRY_TRY(fillStackTraceElement(thread, heap::loadElement<Handle>(thread, elements, index), positions[index]));
  }
  return {};
}

Result<Handle> explainNullPointer(Thread& thread, Handle self) {
  std::optional<CodePosition> origin = originOf(thread, self);
  if (!origin || origin->method->native != nullptr) return Handle();
  std::optional<std::string> message =
      describeNullAccess(*origin->method->holder->file, *origin->method->info, origin->bci);
  return message ? newString(thread, *message) : Handle();
}

}  // namespace

Result<void> fillStackTraceElement(Thread& thread, Handle element, CodePosition position) {
  Class& holder = *position.method->holder;
  auto set = [&](KnownField& field, Handle value) { heap::store<Handle>(thread, element, field, value); };
  Handle module = follow(thread, holder.mirror(), {&known::classModule});
  set(elementMirror, holder.mirror());
  set(elementLoaderName, follow(thread, holder.loader->object(), {&loaderName}));
  set(elementModuleName, follow(thread, module, {&moduleName}));
  set(elementModuleVersion, follow(thread, module, {&moduleDescriptor, &descriptorVersion, &versionText}));
  set(elementClassName, FERRY_TRY(javaNameOf(thread, holder)));
  set(elementMethodName, FERRY_TRY(internedString(thread, position.method->name())));
  if (std::string_view file = holder.file->sourceFile(); !file.empty()) {
    set(elementFileName, FERRY_TRY(internedString(thread, file)));
  }
  heap::store<int32_t>(thread, element, elementLineNumber, position.method->lineNumber(position.bci));
  return {};
}

Result<Handle> newStackTrace(Thread& thread, std::span<const CodePosition> positions) {
  return mapToArray(thread, elementClass, positions, [&](CodePosition position) -> Result<Handle> {
    Handle element = FERRY_TRY(newInstance(thread, elementClass.loaded()));
    FERRY_TRY(fillStackTraceElement(thread, element, position));
    return element;
  });
}

void bindStackTrace(NativeRegistry& natives) {
  natives.bind<&captureStackTrace>("java/lang/Throwable", "fillInStackTrace", "(I)Ljava/lang/Throwable;", Site::Local);
  natives.bind<&initStackTraceElements>(kElement, "initStackTraceElements",
                                        "([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V", Site::Local);
  natives.bind<&explainNullPointer>("java/lang/NullPointerException", "getExtendedNPEMessage", "()Ljava/lang/String;",
                                    Site::Local);
}

}  // namespace ferry::stdlib
