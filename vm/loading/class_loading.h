// Loading, defining and initialising classes (JVMS 5.3 to 5.5). Names are internal: "java/lang/String", "[I".
#pragma once

#include "vm/loading/loader.h"

namespace ferry::vm {

struct ClassDefinition {
  std::string_view expectedName;  // Empty accepts any. A hidden class is named after it.
  Handle protectionDomain;
  bool isHidden = false;
  bool canGoAlone = false;            // A hidden class that its loader does not keep.
  bool honoursVmAnnotations = false;  // As the JDK's own classes do anyway.
  Class* nestHost = nullptr;          // For a hidden class that joins a nest.
  Handle classData;
};

// Null, with no exception, if the JDK's boot modules have no such class.
Result<Class*> findBootClass(Thread& thread, std::string_view name);
// As Class.forName does, without initialising: throws ClassNotFoundException.
Result<Class*> findClass(Thread& thread, Loader& loader, std::string_view name);
// As resolution does: throws NoClassDefFoundError.
Result<Class*> loadClass(Thread& thread, Loader& loader, std::string_view name);
// From a field descriptor, or "V".
Result<Class*> loadType(Thread& thread, Loader& loader, std::string_view descriptor);
Result<Class*> defineClass(Thread& thread, Loader& loader, std::vector<uint8_t> bytes,
                           const ClassDefinition& definition);

Result<Class*> arrayClassOf(Thread& thread, Class& component);
Class& primitiveClass(BasicType type);
Class& primitiveArrayClass(BasicType element);

Result<void> initializeSlowly(Thread& thread, Class& type);
// Returns once the class is initialised, or is being initialised by this thread.
inline Result<void> initialize(Thread& thread, Class& type) {
  return type.isInitialized() ? Result<void>() : initializeSlowly(thread, type);
}

// The class that a java.lang.Class stands for.
Class& classFromMirror(Thread& thread, Handle mirror);

// Its java.lang.Module. The class need not have a mirror yet.
Handle moduleOf(Thread& thread, const Class& type);
// Puts the loader's packages (named with slashes) in the module. Classes loaded before java.base is defined get
// their module then.
void defineModule(Thread& thread, Loader& loader, Handle module, const std::vector<std::string>& packages);
void setBootUnnamedModule(Handle module);

// Loads the few classes without which no other can have a mirror.
void loadCoreClasses(Thread& thread);

}  // namespace ferry::vm
