// Between Java's UTF-16 and the modified UTF-8 of class files and JNI (JVMS 4.4.7), in which a zero takes two bytes
// and each half of a surrogate pair is encoded on its own.
#pragma once

#include <string>
#include <string_view>

namespace ferry::vm {

// Also takes the four-byte forms of standard UTF-8. Never fails: a stray byte becomes U+FFFD.
std::u16string decodeModifiedUtf8(std::string_view text);
std::string encodeModifiedUtf8(std::u16string_view text);
// Standard UTF-8. A lone surrogate becomes '?', as in String.getBytes.
std::string encodeUtf8(std::u16string_view text);

// Compilers before Java 1.4 could spend more bytes on a character than it needs.
enum class OverlongForms : bool { Refused, Allowed };

bool isModifiedUtf8(std::string_view text, OverlongForms overlong);

}  // namespace ferry::vm
