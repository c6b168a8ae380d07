// How a class stands to others in its source: inner and outer classes, nests, and permitted subclasses.
// All of it is read from the class file's attributes on demand (JVMS 4.7.6, 4.7.7 and 4.7.28 to 4.7.31).
#include <optional>

#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "vm/loading/class_building.h"
#include "vm/loading/class_loading.h"
#include "vm/loading/resolution.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constinit KnownClass virtualMachineError{"java/lang/VirtualMachineError"};

// The first three are pool indices, and the outer class and the name may be 0.
struct InnerClassEntry {
  uint16_t inner;
  uint16_t outer;
  uint16_t simpleName;
  uint16_t flags;
};

Bytes findAttribute(const Class& type, std::string_view name) {
  return type.file != nullptr ? type.file->attributes.find(type.pool(), name) : Bytes();
}

std::vector<InnerClassEntry> innerClassEntries(const Class& type) {
  ByteReader reader(findAttribute(type, "InnerClasses"));
  std::vector<InnerClassEntry> entries(reader.u2());
  for (InnerClassEntry& entry : entries) entry = {reader.u2(), reader.u2(), reader.u2(), reader.u2()};
  return entries;
}

// What `source` says about the class `inner`.
std::optional<InnerClassEntry> findEntry(const Class& source, const Class& inner) {
  for (const InnerClassEntry& entry : innerClassEntries(source)) {
    if (source.pool().text(entry.inner) == inner.file->name) return entry;
  }
  return std::nullopt;
}

int32_t modifiersOf(const Class& type) {
  if (type.isPrimitive()) return kPublic | kAbstract | kFinal;
  if (type.isArray()) return (modifiersOf(*type.component) & (kPublic | kPrivate | kProtected)) | kAbstract | kFinal;
  std::optional<InnerClassEntry> entry = findEntry(type, type);
  return (entry ? entry->flags : type.flags) & ~(kSuper | kModule);
}

// Reflection asks at each access, and the answer takes a search of the class file.
int32_t getModifiers(Thread& thread, Handle self) {
  static std::array<std::atomic<uint64_t>, 256> recent;  // A key, and then 16 bits of modifiers.
  Class& type = classFromMirror(thread, self);
  std::atomic<uint64_t>& entry = recent[type.id % recent.size()];
  uint64_t known = entry;
  // Unloading frees ids for other classes.
  uint64_t key = (static_cast<uint64_t>(classCounts.unloaded) << 26 | type.id) << 16;
  if ((known ^ key) >> 16 != 0) entry = known = key | modifiersOf(type);
  return static_cast<uint16_t>(known);
}

Result<Handle> getDeclaringClass(Thread& thread, Handle self) {
  Class& type = classFromMirror(thread, self);
  std::optional<InnerClassEntry> entry = findEntry(type, type);
  if (!entry || entry->outer == 0) return Handle();
  Class& outer = *FERRY_TRY(resolveClass(thread, type, entry->outer));
  if (type.isHidden || !findEntry(outer, type)) {
    return throwNew(thread, "java/lang/IncompatibleClassChangeError",
                    outer.javaName() + " and " + type.javaName() + " disagree on InnerClasses attribute");
  }
  return outer.mirror();
}

Result<Handle> getSimpleBinaryName(Thread& thread, Handle self) {
  Class& type = classFromMirror(thread, self);
  std::optional<InnerClassEntry> entry = findEntry(type, type);
  if (!entry || entry->simpleName == 0) return Handle();
  return internedString(thread, type.pool().utf8(entry->simpleName));
}

Result<Handle> getDeclaredClasses(Thread& thread, Handle self) {
  Class& type = classFromMirror(thread, self);
  std::vector<Class*> members;
  for (const InnerClassEntry& entry : innerClassEntries(type)) {
    if (entry.outer == 0 || type.pool().text(entry.outer) != type.name) continue;
    members.push_back(FERRY_TRY(resolveClass(thread, type, entry.inner)));
  }
  return newClassArray(thread, members);
}

// The enclosing class, then the name and descriptor of the method, if there is one.
Result<Handle> getEnclosingMethod(Thread& thread, Handle self) {
  Class& type = classFromMirror(thread, self);
  ByteReader reader(findAttribute(type, "EnclosingMethod"));
  if (reader.atEnd()) return Handle();
  std::array<Handle, 3> parts{FERRY_TRY(resolveClass(thread, type, reader.u2()))->mirror()};
  if (uint16_t methodIndex = reader.u2()) {
    NameAndType method = type.pool().nameAndType(methodIndex);
    parts[1] = FERRY_TRY(internedString(thread, method.name));
    parts[2] = FERRY_TRY(newString(thread, method.descriptor));
  }
  return newArrayWith(thread, known::objectClass, parts);
}

// The classes that an attribute lists, without those that cannot be loaded.
Result<std::vector<Class*>> loadListedClasses(Thread& thread, Class& type, std::string_view attribute) {
  std::vector<Class*> classes;
  for (uint16_t index : type.file->indexList(type.file->attributes, attribute)) {
    Result<Class*> listed = resolveClass(thread, type, index);
    if (listed.ok()) {
      classes.push_back(listed.value());
    } else if (Handle error = thread.takeException(); virtualMachineError.isSupertypeOf(classOf(error))) {
      return throwObject(thread, error);
    }
  }
  return classes;
}

Result<Handle> getNestHost(Thread& thread, Handle self) {
  return FERRY_TRY(nestHostOf(thread, classFromMirror(thread, self)))->mirror();
}

Result<Handle> getNestMembers(Thread& thread, Handle self) {
  Class* host = FERRY_TRY(nestHostOf(thread, classFromMirror(thread, self)));
  std::vector<Class*> members{host};
  std::vector<Class*> claimed = FERRY_TRY(loadListedClasses(thread, *host, "NestMembers"));
  for (Class* member : claimed) {
    if (member->file != nullptr && FERRY_TRY(nestHostOf(thread, *member)) == host) members.push_back(member);
  }
  return newClassArray(thread, members);
}

Result<bool> areNestMates(Thread& thread, Handle firstMirror, Handle secondMirror) {
  Class& first = *FERRY_TRY(requireClass(thread, firstMirror));
  Class& second = *FERRY_TRY(requireClass(thread, secondMirror));
  if (first.file == nullptr || second.file == nullptr) return &first == &second;
  return FERRY_TRY(nestHostOf(thread, first)) == FERRY_TRY(nestHostOf(thread, second));
}

Result<Handle> getPermittedSubclasses(Thread& thread, Handle self) {
  Class& type = classFromMirror(thread, self);
  if (findAttribute(type, "PermittedSubclasses").empty()) return Handle();
  return newClassArray(thread, FERRY_TRY(loadListedClasses(thread, type, "PermittedSubclasses")));
}

// Unlike the modifiers, these are what the VM's access checks go by.
int32_t getClassAccessFlags(Thread& thread, Handle mirror) {
  Class& type = classFromMirror(thread, mirror);
  return type.isPrimitive() ? modifiersOf(type) : type.flags;
}

}  // namespace

void bindClassNesting(NativeRegistry& natives) {
  constexpr std::string_view kClass = "java/lang/Class";
  natives.bind<&getModifiers>(kClass, "getModifiers", "()I", Site::Local);
  natives.bind<&getDeclaringClass>(kClass, "getDeclaringClass0", "()Ljava/lang/Class;", Site::Local);
  natives.bind<&getSimpleBinaryName>(kClass, "getSimpleBinaryName0", "()Ljava/lang/String;", Site::Local);
  natives.bind<&getDeclaredClasses>(kClass, "getDeclaredClasses0", "()[Ljava/lang/Class;", Site::Local);
  natives.bind<&getEnclosingMethod>(kClass, "getEnclosingMethod0", "()[Ljava/lang/Object;", Site::Local);
  natives.bind<&getNestHost>(kClass, "getNestHost0", "()Ljava/lang/Class;", Site::Local);
  natives.bind<&getNestMembers>(kClass, "getNestMembers0", "()[Ljava/lang/Class;", Site::Local);
  natives.bind<&getPermittedSubclasses>(kClass, "getPermittedSubclasses0", "()[Ljava/lang/Class;", Site::Local);

  constexpr std::string_view kReflection = "jdk/internal/reflect/Reflection";
  natives.bind<&areNestMates>(kReflection, "areNestMates", "(Ljava/lang/Class;Ljava/lang/Class;)Z", Site::Local);
  natives.bind<&getClassAccessFlags>(kReflection, "getClassAccessFlags", "(Ljava/lang/Class;)I", Site::Local);
}

}  // namespace ferry::stdlib
