#include "vm/code/guard_calls.h"

#include "vm/support/stats.h"

namespace ferry::vm {
namespace {

// The compilers are two libraries, so the counter cannot be theirs.
Counter guardCalls{"dsm", "guard_calls"};

}  // namespace

void countGuardCall() { guardCalls.add(); }

}  // namespace ferry::vm
