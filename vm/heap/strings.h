// java.lang.String, to and from C++.
#pragma once

#include <string>
#include <string_view>

#include "vm/threads/thread.h"

namespace ferry::vm {

// From UTF-8, standard or modified.
Result<Handle> newString(Thread& thread, std::string_view text);
Result<Handle> newString(Thread& thread, std::u16string_view text);

std::u16string toUtf16(Thread& thread, Handle string);
// The encoding of names in class files and in JNI.
std::string toModifiedUtf8(Thread& thread, Handle string);

Handle intern(Thread& thread, Handle string);
Result<Handle> internedString(Thread& thread, std::string_view text);
// For an Authority: enters the string in this node's table, unless the text has one. Returns the table's string.
Handle rememberInterned(Thread& thread, std::string_view text, Handle string);
void sweepInternedStrings(gc::WeakVisitor& visitor);

}  // namespace ferry::vm
