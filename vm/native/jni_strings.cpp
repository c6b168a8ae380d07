// JNI: strings. Native code always gets a copy, which ends in a zero.
#include <algorithm>

#include "vm/calls/exceptions.h"
#include "vm/calls/known.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/heap/strings.h"
#include "vm/native/jni_env.h"
#include "vm/native/jni_functions.h"

namespace ferry::vm {
namespace {

constinit KnownField stringValue{"java/lang/String", "value"};
constinit KnownField stringCoder{"java/lang/String", "coder"};

// A string's bytes: one for each Latin-1 character, or two for each UTF-16 unit.
struct Contents {
  Contents(Thread& thread, Handle string)
      : bytes(heap::load<Handle>(thread, string, stringValue)),
        unitShift(heap::load<int8_t>(thread, string, stringCoder)) {}

  jsize length() const { return heap::length(bytes) >> unitShift; }

  Handle bytes;
  int unitShift;
};

// Costs only as much as the region is long, so that a string can be read piece by piece.
Result<std::u16string> readRegion(Thread& thread, Handle string, jsize start, jsize length) {
  Contents contents(thread, string);
  if (start < 0 || length < 0 || start > contents.length() - length) {
    return throwNew(thread, "java/lang/StringIndexOutOfBoundsException");
  }
  std::u16string units(length, u'\0');
  if (contents.unitShift != 0) {
    heap::readBytes(thread, contents.bytes, heap::elementOffset<jchar>(start), units.data(), length * sizeof(jchar));
  } else {
    std::vector<uint8_t> latin1(length);
    heap::readBytes(thread, contents.bytes, heap::elementOffset<jbyte>(start), latin1.data(), length);
    std::ranges::copy(latin1, units.begin());
  }
  return units;
}

template <typename Unit, typename Text>
const Unit* giveCopy(const Text& text, jboolean* isCopy) {
  if (isCopy != nullptr) *isCopy = JNI_TRUE;
  auto* copy = new Unit[text.size() + 1];
  std::copy_n(text.c_str(), text.size() + 1, copy);
  return copy;
}

template <typename Unit>
void releaseCopy(JNIEnv* /*env*/, jstring /*string*/, const Unit* copy) {
  delete[] copy;
}

jstring newStringOfUnits(JNIEnv* env, const jchar* units, jsize length) {
  JniEntry vm(env);
  if (length < 0) return vm.result<jstring>(throwNew(vm.thread, "java/lang/NegativeArraySizeException"));
  return vm.result<jstring>(
      newString(vm.thread, std::u16string_view(reinterpret_cast<const char16_t*>(units), length)));
}

jstring newStringUtf(JNIEnv* env, const char* text) {
  JniEntry vm(env);
  return text != nullptr ? vm.result<jstring>(newString(vm.thread, text)) : nullptr;
}

jsize getStringLength(JNIEnv* env, jstring string) {
  JniEntry vm(env);
  return Contents(vm.thread, vm.handle(string)).length();
}

jsize getStringUtfLength(JNIEnv* env, jstring string) {
  JniEntry vm(env);
  return static_cast<jsize>(toModifiedUtf8(vm.thread, vm.handle(string)).size());
}

const jchar* getStringChars(JNIEnv* env, jstring string, jboolean* isCopy) {
  JniEntry vm(env);
  return giveCopy<jchar>(toUtf16(vm.thread, vm.handle(string)), isCopy);
}

const char* getStringUtfChars(JNIEnv* env, jstring string, jboolean* isCopy) {
  JniEntry vm(env);
  return giveCopy<char>(toModifiedUtf8(vm.thread, vm.handle(string)), isCopy);
}

void getStringRegion(JNIEnv* env, jstring string, jsize start, jsize length, jchar* buffer) {
  JniEntry vm(env);
  Result<std::u16string> units = readRegion(vm.thread, vm.handle(string), start, length);
  if (units.ok()) std::ranges::copy(units.value(), buffer);
}

void getStringUtfRegion(JNIEnv* env, jstring string, jsize start, jsize length, char* buffer) {
  JniEntry vm(env);
  Result<std::u16string> units = readRegion(vm.thread, vm.handle(string), start, length);
  if (!units.ok() || buffer == nullptr) return;
  // The specification is silent about the final zero, but the JDK's libraries count on it.
  std::string text = encodeModifiedUtf8(units.value());
  std::copy_n(text.c_str(), text.size() + 1, buffer);
}

}  // namespace

void addStringFunctions(JNINativeInterface_& table) {
  table.NewString = newStringOfUnits;
  table.NewStringUTF = newStringUtf;
  table.GetStringLength = getStringLength;
  table.GetStringUTFLength = getStringUtfLength;
  table.GetStringChars = getStringChars;
  table.ReleaseStringChars = releaseCopy<jchar>;
  table.GetStringCritical = getStringChars;
  table.ReleaseStringCritical = releaseCopy<jchar>;
  table.GetStringUTFChars = getStringUtfChars;
  table.ReleaseStringUTFChars = releaseCopy<char>;
  table.GetStringRegion = getStringRegion;
  table.GetStringUTFRegion = getStringUtfRegion;
}

}  // namespace ferry::vm
