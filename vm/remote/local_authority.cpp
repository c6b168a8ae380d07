#include "vm/remote/local_authority.h"

namespace ferry::vm {

void LocalAuthority::begin(Thread& thread) { loadCoreClasses(thread); }

Class* LocalAuthority::findStartupClass(std::string_view name) { return Loader::boot().findLoaded(name); }

Method* LocalAuthority::findMethod(Thread& /*thread*/, uint32_t id) { return Method::idTable()[id]; }

NativeFunction LocalAuthority::entryOfMastersNative(NativeFunction function) { return function; }

Result<void> LocalAuthority::linkJniMethod(Thread& thread, Method& method, JniLinker linker) {
  return linker(thread, method);
}

}  // namespace ferry::vm
