// Searching and comparing, by the C library where it has the function, and otherwise 16 bytes at a time.
#include <emmintrin.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "jit/runtime/library_routines.h"

namespace ferry::jit::runtime {
namespace {

constexpr size_t kVectorBytes = sizeof(__m128i);
constexpr int32_t kVectorChars = kVectorBytes / sizeof(uint16_t);
constexpr unsigned kAllLanes = (1U << kVectorBytes) - 1;

template <typename T = uint8_t>
const T* elementsOf(Object* array) {
  return array->at<T>(gc::kElementsOffset);
}

__m128i vectorAt(const void* address) { return _mm_loadu_si128(static_cast<const __m128i*>(address)); }

int32_t positionIn(Object* text, const void* found) {
  return found != nullptr ? static_cast<int32_t>(static_cast<const uint8_t*>(found) - elementsOf(text)) : -1;
}

size_t commonBytes(const uint8_t* left, const uint8_t* right, size_t bytes) {
  size_t done = 0;
  // The C library has wider vectors, but does not say where the difference is.
  for (size_t block = 8 * kKiB; block >= 16 * kVectorBytes; block /= 4) {
    while (bytes - done >= block && std::memcmp(left + done, right + done, block) == 0) done += block;
  }
  for (; bytes - done >= kVectorBytes; done += kVectorBytes) {
    auto same = static_cast<unsigned>(_mm_movemask_epi8(_mm_cmpeq_epi8(vectorAt(left + done), vectorAt(right + done))));
    if (same != kAllLanes) return done + std::countr_one(same);
  }
  while (done < bytes && left[done] == right[done]) done++;
  return done;
}

template <typename T>
int32_t compare(Object* left, Object* right) {
  size_t bytes = std::min(left->length(), right->length());
  size_t common = commonBytes(elementsOf(left), elementsOf(right), bytes) / sizeof(T);
  if (common < bytes / sizeof(T)) return elementsOf<T>(left)[common] - elementsOf<T>(right)[common];
  return (left->length() - right->length()) / int32_t{sizeof(T)};
}

// Candidates are the places where both the first and the last char fit.
template <typename T>
int32_t search(const uint16_t* text, int32_t end, const T* wanted, int32_t length, int32_t start) {
  auto standsAt = [&](int32_t index) { return std::equal(wanted, wanted + length, text + index); };
  auto fits = [&](int32_t index, int32_t position) {
    return _mm_cmpeq_epi16(vectorAt(text + index + position), _mm_set1_epi16(static_cast<int16_t>(wanted[position])));
  };
  int32_t index = start;
  for (; index <= end - length - kVectorChars; index += kVectorChars) {
    unsigned lanes = _mm_movemask_epi8(_mm_and_si128(fits(index, 0), fits(index, length - 1))) & 0x5555;
    for (; lanes != 0; lanes &= lanes - 1) {
      if (int32_t candidate = index + std::countr_zero(lanes) / 2; standsAt(candidate)) return candidate;
    }
  }
  for (; index <= end - length; index++) {
    if (standsAt(index)) return index;
  }
  return -1;
}

}  // namespace

int32_t haveEqualBytes(Object* left, Object* right) {
  return left->length() == right->length() && std::memcmp(elementsOf(left), elementsOf(right), left->length()) == 0 ? 1
                                                                                                                    : 0;
}

int32_t compareLatin1(Object* left, Object* right) { return compare<uint8_t>(left, right); }

int32_t compareUtf16(Object* left, Object* right) { return compare<uint16_t>(left, right); }

int32_t indexOfByte(Object* text, int32_t wanted, int32_t start, int32_t end) {
  if (wanted >> 8 != 0 || start >= end) return -1;
  return positionIn(text, std::memchr(elementsOf(text) + start, static_cast<uint8_t>(wanted), end - start));
}

int32_t indexOfChar(Object* text, int32_t wanted, int32_t start, int32_t end) {
  auto character = static_cast<uint16_t>(wanted);
  return character == wanted ? search(elementsOf<uint16_t>(text), end, &character, 1, start) : -1;
}

int32_t indexOfBytes(Object* text, int32_t end, Object* wanted, int32_t length, int32_t start) {
  return start < end ? positionIn(text, memmem(elementsOf(text) + start, end - start, elementsOf(wanted), length)) : -1;
}

int32_t indexOfChars(Object* text, int32_t end, Object* wanted, int32_t length, int32_t start) {
  return search(elementsOf<uint16_t>(text), end, elementsOf<uint16_t>(wanted), length, start);
}

int32_t indexOfBytesInChars(Object* text, int32_t end, Object* wanted, int32_t length, int32_t start) {
  return search(elementsOf<uint16_t>(text), end, elementsOf(wanted), length, start);
}

int32_t hasNegatives(Object* bytes, int32_t start, int32_t length) {
  constexpr int32_t kBlockBytes = 1024;
  const uint8_t* next = elementsOf(bytes) + start;
  uint8_t bits = 0;
  for (; length > 0 && bits <= INT8_MAX; length -= kBlockBytes, next += kBlockBytes) {
    for (int32_t index = 0; index < std::min(length, kBlockBytes); index++) bits |= next[index];
  }
  return bits > INT8_MAX ? 1 : 0;
}

int32_t narrowChars(const uint16_t* from, uint8_t* to, int32_t length, int32_t greatest) {
  __m128i highBits = _mm_set1_epi16(static_cast<int16_t>(~greatest));
  int32_t done = 0;
  for (; length - done >= 2 * kVectorChars; done += 2 * kVectorChars) {
    __m128i first = vectorAt(from + done);
    __m128i second = vectorAt(from + done + kVectorChars);
    __m128i excess = _mm_and_si128(_mm_or_si128(first, second), highBits);
    if (_mm_movemask_epi8(_mm_cmpeq_epi8(excess, _mm_setzero_si128())) != kAllLanes) break;
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to + done), _mm_packus_epi16(first, second));
  }
  for (; done < length && from[done] <= greatest; done++) to[done] = static_cast<uint8_t>(from[done]);
  return done;
}

int32_t findMismatch(Object* left, int64_t leftOffset, Object* right, int64_t rightOffset, int32_t length,
                     int32_t shift) {
  size_t bytes = static_cast<size_t>(std::max(length, 0)) << shift;
  size_t common = commonBytes(pointerAt<uint8_t>(addressOf(left) + leftOffset),
                              pointerAt<uint8_t>(addressOf(right) + rightOffset), bytes);
  return common < bytes ? static_cast<int32_t>(common >> shift) : ~0;
}

}  // namespace ferry::jit::runtime
