// java.security.AccessController: the protection domains on the stack, down to the newest doPrivileged.
//
// A stack walk shows no arguments, so the VM runs the privileged actions itself and notes what each was given.
// Invariant: a thread's newest Privilege belongs to its newest executePrivileged frame.
#include <algorithm>

#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "vm/loading/class_loading.h"
#include "vm/remote/visit.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constexpr std::string_view kController = "java/security/AccessController";
constinit KnownClass controllerClass{kController};
constinit KnownMethod checkContext{
    kController, "checkContext",
    "(Ljava/security/AccessControlContext;Ljava/lang/Class;)Ljava/security/AccessControlContext;"};
constinit KnownMethod runAction{"java/security/PrivilegedAction", "run", "()Ljava/lang/Object;"};
constinit KnownMethod runExceptionAction{"java/security/PrivilegedExceptionAction", "run", "()Ljava/lang/Object;"};

constexpr std::string_view kContext = "java/security/AccessControlContext";
constinit KnownClass domainClass{"java/security/ProtectionDomain"};
constinit KnownMethod newContext{kContext, "<init>", "([Ljava/security/ProtectionDomain;Z)V"};
constinit KnownField privilegedContext{kContext, "privilegedContext"};
constinit KnownField inheritedContext{"java/lang/Thread", "inheritedAccessControlContext"};

struct Privilege {
  Handle context;
  Handle caller;
};

thread_local const Privilege* newestPrivilege = nullptr;

template <KnownMethod& kRun>
Result<Handle> executePrivileged(Thread& thread, Handle action, Handle context, Handle caller) {
  Privilege privilege{context, caller};
  const Privilege* enclosing = std::exchange(newestPrivilege, &privilege);
  auto run = [&]() -> Result<Handle> {
    if (context) privilege.context = FERRY_TRY(call(thread, checkContext, {context, caller})).reference;
    return FERRY_TRY(call(thread, kRun, {action})).reference;
  };
  Result<Handle> result = run();
  newestPrivilege = enclosing;
  return result;
}

// Without repeats. The JDK's boot classes have no domain.
std::vector<Handle> domainsOnStack(Thread& thread) {
  std::vector<Class*> holders;
  walkWholeStack(thread, [&](CodePosition position) {
    Class* holder = position.method->holder;
    if (holder == &controllerClass.loaded() && position.method->name() == "executePrivileged") return false;
    if (std::ranges::find(holders, holder) == holders.end()) holders.push_back(holder);
    return true;
  });
  if (newestPrivilege != nullptr && newestPrivilege->caller) {
    holders.push_back(&classFromMirror(thread, newestPrivilege->caller));
  }
  std::vector<Handle> domains;
  for (Class* holder : holders) {
    Handle domain = heap::load<Handle>(thread, holder->mirror(), known::classProtectionDomain);
    if (domain && std::ranges::find(domains, domain) == domains.end()) domains.push_back(domain);
  }
  return domains;
}

// Null means that only privileged system code is involved.
Result<Handle> getStackContext(Thread& thread) {
  bool isPrivileged = newestPrivilege != nullptr;
  Handle given = isPrivileged ? newestPrivilege->context : Handle();
  std::vector<Handle> domains = domainsOnStack(thread);
  if (domains.empty() && isPrivileged && !given) return Handle();

  Handle array = domains.empty() ? Handle() : FERRY_TRY(newArrayWith(thread, domainClass, domains));
  Handle context = FERRY_TRY(construct(thread, newContext, {array, isPrivileged}));
  heap::store<Handle>(thread, context, privilegedContext, given);
  return context;
}

Handle getInheritedContext(Thread& thread) {
  return heap::load<Handle>(thread, Handle(&thread.javaThread), inheritedContext);
}

}  // namespace

void bindAccessController(NativeRegistry& natives) {
  natives.bind<&executePrivileged<runAction>>(
      kController, "executePrivileged",
      "(Ljava/security/PrivilegedAction;Ljava/security/AccessControlContext;Ljava/lang/Class;)Ljava/lang/Object;",
      Site::Local);
  natives.bind<&executePrivileged<runExceptionAction>>(kController, "executePrivileged",
                                                       "(Ljava/security/PrivilegedExceptionAction;"
                                                       "Ljava/security/AccessControlContext;Ljava/lang/Class;)"
                                                       "Ljava/lang/Object;",
                                                       Site::Local);
  natives.bind<&getStackContext>(kController, "getStackAccessControlContext", "()Ljava/security/AccessControlContext;",
                                 Site::Local);
  natives.bind<&getInheritedContext>(kController, "getInheritedAccessControlContext",
                                     "()Ljava/security/AccessControlContext;", Site::Local);
}

}  // namespace ferry::stdlib
