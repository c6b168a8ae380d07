// Leaves that stand in for inner loops of the class library. They have no barriers, and their callers check the bounds.
// The JDK's methods named beside them say what they do.
#pragma once

#include <string_view>

#include "gc/object/object.h"

namespace ferry::jit::runtime {

using gc::Object;

// text_routines.cpp
int32_t haveEqualBytes(Object* left, Object* right);                            // StringLatin1.equals
int32_t compareLatin1(Object* left, Object* right);                             // StringLatin1.compareTo
int32_t compareUtf16(Object* left, Object* right);                              // StringUTF16.compareTo
int32_t indexOfByte(Object* text, int32_t wanted, int32_t start, int32_t end);  // StringLatin1.indexOfChar
int32_t indexOfChar(Object* text, int32_t wanted, int32_t start, int32_t end);  // StringUTF16.indexOfCharUnsafe
// StringLatin1.indexOf, StringUTF16.indexOfUnsafe and StringUTF16.indexOfLatin1Unsafe
int32_t indexOfBytes(Object* text, int32_t end, Object* wanted, int32_t length, int32_t start);
int32_t indexOfChars(Object* text, int32_t end, Object* wanted, int32_t length, int32_t start);
int32_t indexOfBytesInChars(Object* text, int32_t end, Object* wanted, int32_t length, int32_t start);
int32_t hasNegatives(Object* bytes, int32_t start, int32_t length);  // StringCoding.hasNegatives
// Copies chars to bytes as long as they are at most `greatest`, which is all ones. Returns how many.
int32_t narrowChars(const uint16_t* from, uint8_t* to, int32_t length, int32_t greatest);
// ArraysSupport.vectorizedMismatch
int32_t findMismatch(Object* left, int64_t leftOffset, Object* right, int64_t rightOffset, int32_t length,
                     int32_t shift);

// number_routines.cpp
int32_t multiplyAndAdd(Object* sum, Object* digits, int32_t offset, int32_t length,
                       uint32_t factor);  // BigInteger.mulAdd
// BigInteger.multiplyToLen and BigInteger.implMontgomeryMultiply
void multiplyMagnitudes(Object* left, int32_t leftLength, Object* right, int32_t rightLength, Object* product);
void multiplyMontgomery(Object* left, Object* right, Object* modulus, int32_t length, uint64_t inverse,
                        Object* product);

// checksum_routines.cpp
uint32_t updateCrc32(uint32_t crc, const uint8_t* bytes, int32_t length);
uint32_t updateCrc32WithByte(uint32_t crc, int32_t value);
uint32_t updateCrc32c(uint32_t crc, uint8_t* bytes, int32_t length);
uint32_t updateAdler32(uint32_t adler, const uint8_t* bytes, int32_t length);

// What folds one block into the state of a message digest.
struct Compression {
  void (*function)(void* state, const uint8_t* block);  // Null if there is none.
  int32_t blockBytes;
};
// By the name of the JDK's class.
Compression findCompression(std::string_view className);

}  // namespace ferry::jit::runtime
