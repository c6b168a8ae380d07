// Throwing from C++. Each function leaves an exception pending: the one asked for, or what prevented making it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/objects/class.h"
#include "vm/threads/stack_walk.h"

namespace ferry::vm {

Thrown throwObject(Thread& thread, Handle throwable);
// `className` is one of the JDK's, such as "java/lang/IllegalStateException". An empty message means none.
Thrown throwNew(Thread& thread, std::string_view className, std::string_view message = {}, Handle cause = {});

Thrown throwNullPointer(Thread& thread);
Thrown throwDivisionByZero(Thread& thread);
Thrown throwIndexOutOfBounds(Thread& thread, int32_t index, int32_t length);
Thrown throwClassCast(Thread& thread, const Class& actual, const Class& wanted);
Thrown throwArrayStore(Thread& thread, const Class& actual);
Thrown throwNotImplemented(Thread& thread, const Class& actual, const Class& interface);
// These two run no Java code.
Thrown throwStackOverflow(Thread& thread);
Thrown throwOutOfMemory(Thread& thread, std::string_view message = "Java heap space");
// Readies the two above, while there is still room.
Result<void> prepareResourceErrors(Thread& thread);

// "java.lang.IllegalStateException: the message", without running Java code.
std::string describeThrowable(Thread& thread, Handle throwable);

// Sets Throwable.backtrace and depth, leaving out hidden frames and the throwable's own constructors.
Result<void> fillInStackTrace(Thread& thread, Handle throwable);
// Throws what a call on the master threw, with this thread's frames added to its stack trace.
Thrown throwFromProxy(Thread& thread, Handle throwable);
std::vector<CodePosition> readBacktrace(Thread& thread, Handle throwable);
// The instruction at which the throwable was made; nothing if that is in a hidden frame.
std::optional<CodePosition> originOf(Thread& thread, Handle throwable);

}  // namespace ferry::vm
