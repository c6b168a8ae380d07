// java.lang.StackWalker. The library asks for frames in batches, from inside a callback.
//
// Invariant: the frames below that callback cannot change while it runs, so one snapshot serves every batch.
// Walks nest, and the library names each by an anchor: here, its depth in the nesting.
#include "stdlib/native/invoke/member_name.h"
#include "stdlib/native/java_values.h"
#include "stdlib/native/lang/stack_trace.h"
#include "stdlib/native/natives.h"
#include "vm/remote/visit.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

enum WalkMode : int64_t { kClassesOnly = 0x2, kFindsCaller = 0x4, kShowsHiddenFrames = 0x20, kShowsValues = 0x100 };

constexpr std::string_view kAbstractWalker = "java/lang/StackStreamFactory$AbstractStackWalker";
constinit KnownClass abstractWalkerClass{kAbstractWalker};
constinit KnownClass walkerClass{"java/lang/StackWalker"};
constinit KnownMethod consumeFrames{kAbstractWalker, "doStackWalk", "(JIIII)Ljava/lang/Object;"};
constinit KnownField frameMemberName{"java/lang/StackFrameInfo", "memberName"};
constinit KnownField frameBci{"java/lang/StackFrameInfo", "bci"};

struct Walk {
  std::vector<CodePosition> positions;
  size_t next = 0;
};

thread_local std::vector<Walk*> openWalks;

// Starts at the caller of StackWalker.
std::vector<CodePosition> takeSnapshot(Thread& thread, bool showsHiddenFrames) {
  std::vector<CodePosition> positions;
  bool isInsideWalker = true;
  walkWholeStack(thread, [&](CodePosition position) {
    const Class& holder = *position.method->holder;
    isInsideWalker = isInsideWalker && (abstractWalkerClass.isSupertypeOf(holder) || walkerClass.isSupertypeOf(holder));
    if (!isInsideWalker && (showsHiddenFrames || !position.method->isHidden())) positions.push_back(position);
    return true;
  });
  return positions;
}

// Returns the index after the last frame that it has filled in.
int32_t fillBatch(Thread& thread, Walk& walk, int64_t mode, int32_t batchSize, int32_t start, Handle frames) {
  int32_t index = start;
  for (; index < start + batchSize && walk.next < walk.positions.size(); index++) {
    HandleScope scope(thread);
    CodePosition position = walk.positions[walk.next++];
    if ((mode & kClassesOnly) != 0) {
      heap::storeElement<Handle>(thread, frames, index, position.method->holder->mirror());
    } else {
      Handle frame = heap::loadElement<Handle>(thread, frames, index);
      nameMethod(thread, heap::load<Handle>(thread, frame, frameMemberName), *position.method);
      heap::store<int32_t>(thread, frame, frameBci, static_cast<int32_t>(position.bci));
    }
  }
  return index;
}

Result<Handle> callStackWalk(Thread& thread, Handle self, int64_t mode, int32_t skippedFrames, int32_t batchSize,
                             int32_t start, Handle frames) {
  if ((mode & kShowsValues) != 0) return throwUnsupported(thread, "Ferry does not support LiveStackFrame");
  Walk walk{takeSnapshot(thread, (mode & kShowsHiddenFrames) != 0), static_cast<size_t>(skippedFrames)};
  if ((mode & kFindsCaller) != 0 && !walk.positions.empty() && walk.positions[0].method->has(kCallerSensitive)) {
    return throwUnsupported(thread, "StackWalker.getCallerClass was called from a caller-sensitive method");
  }
  int32_t end = fillBatch(thread, walk, mode, batchSize, start, frames);

  openWalks.push_back(&walk);
  auto anchor = static_cast<int64_t>(openWalks.size());
  Result<Value> result = call(thread, consumeFrames, {self, anchor, skippedFrames, batchSize, start, end});
  openWalks.pop_back();
  return FERRY_TRY(result).reference;
}

// The library has checked that the walk is open, and is this thread's.
int32_t fetchStackFrames(Thread& thread, Handle /*self*/, int64_t mode, int64_t anchor, int32_t batchSize,
                         int32_t start, Handle frames) {
  return fillBatch(thread, *openWalks.at(anchor - 1), mode, batchSize, start, frames);
}

Result<void> initStackTraceElement(Thread& thread, Handle element, Handle frame) {
  Method& method = namedMethod(thread, heap::load<Handle>(thread, frame, frameMemberName));
  auto bci = static_cast<uint32_t>(heap::load<int32_t>(thread, frame, frameBci));
  return fillStackTraceElement(thread, element, {&method, bci});
}

// The modes are the same in every update of 17.
bool agreesOnModes() { return true; }

}  // namespace

void bindStackWalker(NativeRegistry& natives) {
  natives.bindLeaf<&agreesOnModes>("java/lang/StackStreamFactory", "checkStackWalkModes", "()Z", Site::Local);
  natives.bind<&callStackWalk>(kAbstractWalker, "callStackWalk", "(JIII[Ljava/lang/Object;)Ljava/lang/Object;",
                               Site::Local);
  natives.bind<&fetchStackFrames>(kAbstractWalker, "fetchStackFrames", "(JJII[Ljava/lang/Object;)I", Site::Local);
  natives.bind<&initStackTraceElement>("java/lang/StackTraceElement", "initStackTraceElement",
                                       "(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V", Site::Local);
}

}  // namespace ferry::stdlib
