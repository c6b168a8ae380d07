// java.lang.ref. The collector chains the references that it has cleared, and the library's own thread enqueues them.
#include "stdlib/native/natives.h"
#include "vm/calls/known.h"
#include "vm/heap/collection.h"
#include "vm/heap/heap_access.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

bool hasPendingList(Thread& /*thread*/) { return hasPendingReferences(); }

bool refersTo(Thread& thread, Handle self, Handle object) {
  return heap::load<Handle>(thread, self, known::referenceReferent) == object;
}

void clear(Thread& thread, Handle self) { heap::store<Handle>(thread, self, known::referenceReferent, Handle()); }

}  // namespace

void bindReference(NativeRegistry& natives) {
  constexpr std::string_view kReference = "java/lang/ref/Reference";
  natives.bind<&hasPendingList>(kReference, "hasReferencePendingList", "()Z", Site::Local);
  natives.bind<&awaitPendingReferences>(kReference, "waitForReferencePendingList", "()V", Site::Local);
  natives.bind<&takePendingReferences>(kReference, "getAndClearReferencePendingList", "()Ljava/lang/ref/Reference;",
                                       Site::Local);
  natives.bind<&clear>(kReference, "clear0", "()V", Site::Local);
  natives.bind<&refersTo>(kReference, "refersTo0", "(Ljava/lang/Object;)Z", Site::Local);
  natives.bind<&refersTo>("java/lang/ref/PhantomReference", "refersTo0", "(Ljava/lang/Object;)Z", Site::Local);
}

}  // namespace ferry::stdlib
