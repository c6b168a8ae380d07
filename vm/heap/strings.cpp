#include "vm/heap/strings.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "vm/calls/known.h"
#include "vm/classfile/modified_utf8.h"
#include "vm/heap/allocation.h"
#include "vm/heap/collection.h"
#include "vm/heap/heap_access.h"
#include "vm/remote/local_authority.h"

namespace ferry::vm {
namespace {

constinit KnownField stringValue{"java/lang/String", "value"};
constinit KnownField stringCoder{"java/lang/String", "coder"};

enum Coder : int8_t { kLatin1, kUtf16 };

// Keyed by text, so that a collection never has to rehash.
std::mutex internMutex;
std::unordered_map<std::string, Object*> interned;
std::vector<decltype(interned)::value_type*> youngEntries;  // All whose strings may be young.

Result<Handle> newStringOf(Thread& thread, const void* data, size_t bytes, Coder coder) {
  HandleScope scope(thread);
  Handle value = FERRY_TRY(newByteArray(thread, {static_cast<const uint8_t*>(data), bytes}));
  Handle string = FERRY_TRY(allocateInstance(thread, *known::stringClass.loaded().hub));
  heap::store<Handle>(thread, string, stringValue, value);
  heap::store<int8_t>(thread, string, stringCoder, coder);
  return scope.escape(string);
}

Handle findInterned(Thread& thread, const std::string& text) {
  std::scoped_lock lock(internMutex);
  auto found = interned.find(text);
  return found != interned.end() ? thread.root(found->second) : Handle();
}

}  // namespace

Result<Handle> newString(Thread& thread, std::string_view text) {
  bool isAscii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  return isAscii ? newStringOf(thread, text.data(), text.size(), kLatin1) : newString(thread, decodeModifiedUtf8(text));
}

Result<Handle> newString(Thread& thread, std::u16string_view text) {
  if (std::ranges::any_of(text, [](char16_t unit) { return unit > 0xff; })) {
    return newStringOf(thread, text.data(), text.size() * sizeof(char16_t), kUtf16);
  }
  std::vector<uint8_t> latin1(text.begin(), text.end());
  return newStringOf(thread, latin1.data(), latin1.size(), kLatin1);
}

std::u16string toUtf16(Thread& thread, Handle string) {
  HandleScope scope(thread);
  std::vector<uint8_t> bytes = heap::readArray<uint8_t>(thread, heap::load<Handle>(thread, string, stringValue));
  if (heap::load<int8_t>(thread, string, stringCoder) == kLatin1) return {bytes.begin(), bytes.end()};
  return {reinterpret_cast<const char16_t*>(bytes.data()), bytes.size() / sizeof(char16_t)};
}

std::string toModifiedUtf8(Thread& thread, Handle string) { return encodeModifiedUtf8(toUtf16(thread, string)); }

Handle intern(Thread& thread, Handle string) {
  std::string text = toModifiedUtf8(thread, string);
  if (Handle known = findInterned(thread, text)) return known;
  return runConfig().authority->internString(thread, text, string);
}

Result<Handle> internedString(Thread& thread, std::string_view text) {
  if (Handle known = findInterned(thread, std::string(text))) return known;
  return runConfig().authority->internText(thread, text);
}

Handle LocalAuthority::internString(Thread& thread, std::string_view text, Handle string) {
  prepareToHoldWeakly(string.get());
  return rememberInterned(thread, text, string);
}

Result<Handle> LocalAuthority::internText(Thread& thread, std::string_view text) {
  return internString(thread, text, FERRY_TRY(newString(thread, text)));
}

Handle rememberInterned(Thread& thread, std::string_view text, Handle string) {
  std::scoped_lock lock(internMutex);
  auto [entry, isNew] = interned.try_emplace(std::string(text), string.get());
  if (isNew) youngEntries.push_back(&*entry);
  return thread.root(entry->second);
}

void sweepInternedStrings(gc::WeakVisitor& visitor) {
  for (auto* entry : std::exchange(youngEntries, {})) {
    if (!visitor.isYoungCollection()) break;
    entry->second = visitor.survivor(entry->second);
    if (entry->second == nullptr) {
      interned.erase(interned.find(entry->first));
    } else if (!visitor.isOld(entry->second)) {
      youngEntries.push_back(entry);
    }
  }
  if (visitor.isYoungCollection()) return;
  for (auto entry = interned.begin(); entry != interned.end();) {
    entry->second = visitor.survivor(entry->second);
    entry = entry->second != nullptr ? std::next(entry) : interned.erase(entry);
  }
}

}  // namespace ferry::vm
