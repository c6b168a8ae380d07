// Each rule is a set of flags that is required, and a set that is forbidden.
#include "vm/classfile/access_flags.h"

#include <bit>

namespace ferry::vm {
namespace {

constexpr uint16_t kVisibility = kPublic | kPrivate | kProtected;

bool hasAll(uint16_t flags, uint16_t required) { return (flags & required) == required; }
bool hasNone(uint16_t flags, uint16_t forbidden) { return (flags & forbidden) == 0; }
bool hasAtMostOne(uint16_t flags, uint16_t choices) { return std::popcount<uint16_t>(flags & choices) <= 1; }

uint16_t sinceJava5(uint16_t flags, uint16_t majorVersion) { return majorVersion >= classVersionOfJava(5) ? flags : 0; }

uint16_t forbiddenWhenAbstract(uint16_t majorVersion) {
  uint16_t strict = majorVersion < classVersionOfJava(17) ? kStrict : 0;
  return kFinal | kNative | kPrivate | kStatic | sinceJava5(kSynchronized | strict, majorVersion);
}

bool areLegalInterfaceMethodFlags(uint16_t flags, uint16_t majorVersion) {
  if (majorVersion < classVersionOfJava(5)) {
    return hasAll(flags, kPublic | kAbstract) && hasNone(flags, kStatic | kFinal | kNative);
  }
  if (majorVersion < classVersionOfJava(8) && !hasAll(flags, kPublic | kAbstract)) return false;
  if (hasAll(flags, kAbstract) && !hasNone(flags, forbiddenWhenAbstract(majorVersion))) return false;
  return hasAll(flags, kPublic) != hasAll(flags, kPrivate) &&
         hasNone(flags, kProtected | kFinal | kNative | kSynchronized);
}

}  // namespace

uint16_t normalClassFlags(uint16_t flags, uint16_t majorVersion) {
  uint16_t known = kPublic | kFinal | kSuper | kInterface | kAbstract | kSynthetic | kAnnotation | kEnum;
  if (majorVersion >= classVersionOfJava(9)) known |= kModule;
  if (majorVersion < classVersionOfJava(6) && hasAll(flags, kInterface)) flags |= kAbstract;
  return flags & known;
}

uint16_t normalFieldFlags(uint16_t flags) {
  return flags & (kVisibility | kStatic | kFinal | kVolatile | kTransient | kSynthetic | kEnum);
}

uint16_t normalMethodFlags(uint16_t flags, std::string_view name, uint16_t majorVersion) {
  if (name == "<clinit>") return majorVersion < classVersionOfJava(7) ? kStatic : flags & kStatic;
  return flags & (kVisibility | kStatic | kFinal | kSynchronized | kBridge | kVarargs | kNative | kAbstract | kStrict |
                  kSynthetic);
}

bool areLegalClassFlags(uint16_t flags, uint16_t majorVersion) {
  if (hasAll(flags, kModule)) return flags == kModule;
  if (hasAll(flags, kAbstract | kFinal)) return false;
  if (!hasAll(flags, kInterface)) return hasNone(flags, sinceJava5(kAnnotation, majorVersion));
  return hasAll(flags, kAbstract) && hasNone(flags, sinceJava5(kSuper | kEnum, majorVersion));
}

bool areLegalFieldFlags(uint16_t flags, const ClassFile& owner) {
  if (!hasAtMostOne(flags, kVisibility) || !hasAtMostOne(flags, kFinal | kVolatile)) return false;
  if (!hasAll(owner.flags, kInterface)) return true;
  return hasAll(flags, kPublic | kStatic | kFinal) &&
         hasNone(flags, kTransient | sinceJava5(kEnum, owner.majorVersion));
}

bool areLegalMethodFlags(uint16_t flags, std::string_view name, const ClassFile& owner) {
  if (name == "<clinit>") return hasAll(flags, kStatic);
  if (hasAll(owner.flags, kInterface)) return areLegalInterfaceMethodFlags(flags, owner.majorVersion);
  if (!hasAtMostOne(flags, kVisibility)) return false;
  if (name == "<init>") {
    uint16_t forbidden = kStatic | kFinal | kSynchronized | kNative | kAbstract;
    return hasNone(flags, forbidden | sinceJava5(kBridge, owner.majorVersion));
  }
  return !hasAll(flags, kAbstract) || hasNone(flags, forbiddenWhenAbstract(owner.majorVersion));
}

}  // namespace ferry::vm
