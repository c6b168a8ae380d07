#include "vm/loading/class_layout.h"

#include <algorithm>
#include <bit>

#include "vm/loading/hub_space.h"
#include "vm/loading/loader.h"

namespace ferry::vm {
namespace {

struct InjectedField {
  std::string_view className;
  FieldInfo info;
};

InjectedField inject(std::string_view className, std::string_view name, std::string_view descriptor) {
  return {className, {{.flags = kPrivate, .name = name, .descriptor = descriptor, .attributes = {}}}};
}

const InjectedField kInjectedFields[] = {
    inject("java/lang/Class", "ferryId", "I"),
    inject("java/lang/Class", "protectionDomain", "Ljava/lang/Object;"),
    inject("java/lang/Class", "signers", "Ljava/lang/Object;"),
    inject("java/lang/ClassLoader", "ferryId", "I"),
    inject("java/lang/Module", "ferryId", "I"),
    inject("java/lang/invoke/MemberName", "ferryTarget", "I"),
};

bool isBootClass(const Class& type, std::string_view name) { return type.loader->isBoot() && type.name == name; }

// Places the widest fields first, after filling the gap before the next 8-byte boundary. Returns the end.
uint32_t placeFields(Class& type, bool statics, uint32_t start, std::vector<uint32_t>& referenceOffsets) {
  std::vector<Field*> unplaced;
  for (Field& field : type.fields) {
    if (field.is(kStatic) == statics) unplaced.push_back(&field);
  }
  std::ranges::sort(unplaced, {}, [](Field* field) { return std::pair(-sizeShift(field->type), field); });
  uint32_t end = start;
  while (!unplaced.empty()) {
    auto aligned =
        std::ranges::find_if(unplaced, [&](Field* field) { return end % (1U << sizeShift(field->type)) == 0; });
    if (aligned == unplaced.end()) {
      end++;
      continue;
    }
    Field& field = **aligned;
    unplaced.erase(aligned);
    field.offset = end;
    end += 1U << sizeShift(field.type);
    if (field.type == BasicType::Reference) referenceOffsets.push_back(field.offset);
  }
  return end;
}

gc::Strength strengthOf(const Class& type) {
  if (isBootClass(type, "java/lang/ref/SoftReference")) return gc::Strength::Soft;
  if (isBootClass(type, "java/lang/ref/WeakReference")) return gc::Strength::Weak;
  if (isBootClass(type, "java/lang/ref/FinalReference")) return gc::Strength::Final;
  if (isBootClass(type, "java/lang/ref/PhantomReference")) return gc::Strength::Phantom;
  return type.super != nullptr ? type.super->hub->strength : gc::Strength::Strong;
}

void createFields(Class& type) {
  auto add = [&](const FieldInfo& info, bool isInjected) {
    type.fields.push_back({&type, &info, basicTypeOf(info.descriptor), 0, isInjected});
  };
  for (const FieldInfo& info : type.file->fields) add(info, false);
  for (const InjectedField& injected : kInjectedFields) {
    if (isBootClass(type, injected.className)) add(injected.info, true);
  }
}

gc::Layout layOutInstances(Class& type) {
  if (type.super != nullptr) type.referenceOffsets = type.super->referenceOffsets;
  uint32_t start = type.super != nullptr ? type.super->fieldsEnd : gc::kHeaderBytes;
  type.fieldsEnd = placeFields(type, /*statics=*/false, start, type.referenceOffsets);
  // Every class below Reference that can have instances holds its referent less than strongly.
  if (isBootClass(type, "java/lang/ref/Reference")) {
    std::erase(type.referenceOffsets, type.findDeclaredField("referent")->offset);
  }
  return {.strength = strengthOf(type),
          .instanceBytes = static_cast<uint32_t>(alignUp(type.fieldsEnd, gc::kObjectAlignment)),
          .referenceOffsets = type.referenceOffsets};
}

gc::Layout layOutElements(const Class& component) {
  return {.shape = component.isPrimitive() ? gc::Shape::PrimitiveArray : gc::Shape::ReferenceArray,
          .elementShift = sizeShift(component.basicType),
          .referenceOffsets = {}};
}

size_t hubBytes(size_t vtableLength) { return sizeof(Hub) + vtableLength * sizeof(Method*); }

Hub& newHub(Address memory, const Hub& contents, std::span<Method* const> vtable) {
  Hub& hub = *new (pointerAt<void>(memory)) Hub(contents);
  hub.vtableLength = static_cast<uint32_t>(vtable.size());
  std::ranges::copy(vtable, hub.vtable());
  return hub;
}

// To Java code, which can get hold of it through Unsafe, the statics object is a plain Object. Returns the size of the
// hub that this takes.
size_t staticsHubBytes(const Class& type) {
  if (std::ranges::none_of(type.fields, [](const Field& field) { return field.is(kStatic); })) return 0;
  return hubBytes(Hub::at(type.super->hub->display[0]).vtableLength);
}

void layOutStatics(Class& type, Address memory) {
  uint32_t end = placeFields(type, /*statics=*/true, gc::kHeaderBytes, type.staticReferenceOffsets);
  const Hub& object = Hub::at(type.hub->display[0]);
  type.staticsHub = &newHub(memory, object, {object.vtable(), object.vtableLength});
  type.staticsHub->staticsOf = &type;
  type.staticsHub->instanceBytes = static_cast<uint32_t>(alignUp(end, gc::kObjectAlignment));
  type.staticsHub->referenceOffsets = type.staticReferenceOffsets;
}

bool isVirtual(const Method& method) { return !method.is(kStatic) && !method.is(kPrivate) && !method.isConstructor(); }

bool isPackagePrivate(const Method& method) { return !method.is(kPublic) && !method.is(kProtected); }

// A vtable has the entries of the superclass's, then those for new methods, then a part for each new interface.
class DispatchTableBuilder {
 public:
  explicit DispatchTableBuilder(Class& type) : type_(type) {
    if (type.super == nullptr) return;
    const Hub& super = *type.super->hub;
    vtable.assign(super.vtable(), super.vtable() + super.vtableLength);
    std::ranges::copy_if(type.super->secondaries, std::back_inserter(secondaries),
                         [](const SecondaryEntry& entry) { return entry.classWord != 0; });
  }

  void addInterface() {
    for (Method* method : type_.methods) {
      if (isVirtual(*method)) method->dispatchIndex = static_cast<int32_t>(type_.interfaceMethodCount++);
    }
    for (Class* interface : type_.allInterfaces) secondaries.push_back({interface->hub->classWord(), 0});
  }

  void addClass() {
    std::vector<bool> isInterfaceEntry(vtable.size());
    for (const SecondaryEntry& entry : secondaries) {
      std::fill_n(isInterfaceEntry.begin() + entry.vtableStart, Hub::at(entry.classWord).type->interfaceMethodCount,
                  true);
    }
    for (Method* method : type_.methods) {
      if (isVirtual(*method)) addMethod(*method, isInterfaceEntry);
    }
    bool hasNewInterfaces = type_.super != nullptr && type_.allInterfaces.size() > type_.super->allInterfaces.size();
    for (Class* interface : type_.allInterfaces) fillInterfacePart(*interface, hasNewInterfaces);
  }

  std::vector<Method*> vtable;
  std::vector<SecondaryEntry> secondaries;
  std::vector<Method*> overridden;

 private:
  // JVMS 5.4.5.
  void addMethod(Method& method, const std::vector<bool>& isInterfaceEntry) {
    for (size_t index = 0; index < isInterfaceEntry.size(); index++) {
      Method& inherited = *vtable[index];
      if (!inherited.matches(method.name(), method.descriptor()) || isInterfaceEntry[index]) continue;
      if (isPackagePrivate(inherited) && !inherited.holder->sharesPackageWith(type_)) continue;
      overridden.push_back(&inherited);
      vtable[index] = &method;
      method.dispatchIndex = static_cast<int32_t>(index);
    }
    if (method.dispatchIndex != Method::kNotDispatched || type_.is(kFinal)) return;
    // A final method gets an entry too, so that an attempt to override it is noticed.
    method.dispatchIndex = static_cast<int32_t>(vtable.size());
    vtable.push_back(&method);
  }

  void fillInterfacePart(Class& interface, bool hasNewInterfaces) {
    const SecondaryEntry* inherited = type_.super->hub->findSecondary(*interface.hub);
    auto start = inherited != nullptr ? inherited->vtableStart : static_cast<uint32_t>(vtable.size());
    if (inherited == nullptr) {
      secondaries.push_back({interface.hub->classWord(), start});
      vtable.resize(start + interface.interfaceMethodCount);
    }
    for (Method* method : interface.methods) {
      if (method->dispatchIndex == Method::kNotDispatched) continue;
      Method*& entry = vtable[start + method->dispatchIndex];
      if (entry == nullptr || hasNewInterfaces || type_.findDeclaredMethod(method->name(), method->descriptor())) {
        entry = &select(*method);
      }
    }
  }

  // JVMS 5.4.6.
  Method& select(Method& declared) {
    for (Class* type = &type_; type != nullptr; type = type->super) {
      Method* method = type->findDeclaredMethod(declared.name(), declared.descriptor());
      if (method == nullptr || !isVirtual(*method)) continue;
      return method->is(kPublic) ? *method : standIn(*method, MethodKind::InaccessibleImplementation);
    }
    std::vector<Method*> candidates = type_.maximallySpecificMethods(declared.name(), declared.descriptor());
    Method* abstract = candidates.front();
    std::erase_if(candidates, [](Method* method) { return method->is(kAbstract); });
    if (candidates.size() > 1) return standIn(declared, MethodKind::ConflictingDefaults);
    return candidates.empty() ? *abstract : *candidates.front();
  }

  Method& standIn(Method& method, MethodKind kind) {
    return type_.storage->newMethod(*method.holder, *method.info, kind);
  }

  Class& type_;
};

// The smallest table in which the keys' low bits do not collide.
std::vector<SecondaryEntry> hashSecondaries(const std::vector<SecondaryEntry>& entries) {
  for (size_t size = std::bit_ceil(entries.size());; size *= 2) {
    std::vector<SecondaryEntry> table(size);
    bool fits = std::ranges::all_of(entries, [&](const SecondaryEntry& entry) {
      return std::exchange(table[Hub::at(entry.classWord).secondaryKey & (size - 1)], entry).classWord == 0;
    });
    if (fits) return table;
  }
}

void collectInterfaces(Class& type) {
  if (type.super != nullptr) type.allInterfaces = type.super->allInterfaces;
  auto add = [&](Class* interface) {
    if (std::ranges::find(type.allInterfaces, interface) == type.allInterfaces.end()) {
      type.allInterfaces.push_back(interface);
    }
  };
  for (Class* interface : type.interfaces) {
    add(interface);
    std::ranges::for_each(interface->allInterfaces, add);
  }
}

void placeInHierarchy(Class& type, std::vector<SecondaryEntry> secondaries) {
  static std::atomic<uint32_t> nextSecondaryKey = 0;
  Hub& hub = *type.hub;
  if (type.super != nullptr) hub.display = type.super->hub->display;
  hub.depth = type.super != nullptr ? std::min(type.super->hub->depth + 1, kDisplaySize) : 0;
  if (type.is(kInterface) || type.isArray() || type.isPrimitive()) hub.depth = kDisplaySize;
  if (hub.depth < kDisplaySize) {
    hub.display[hub.depth] = hub.classWord();
  } else if (type.file != nullptr) {
    hub.secondaryKey = nextSecondaryKey++;
    if (!type.is(kInterface)) secondaries.push_back({hub.classWord(), 0});
  }
  type.secondaries = hashSecondaries(secondaries);
  hub.secondaries = type.secondaries.data();
  hub.secondaryMask = static_cast<uint32_t>(type.secondaries.size() - 1);
}

}  // namespace

Result<std::vector<Method*>> layOutClass(Thread& thread, Class& type) {
  collectInterfaces(type);
  DispatchTableBuilder tables(type);
  if (type.is(kInterface)) {
    tables.addInterface();
  } else {
    tables.addClass();
  }

  Hub hub;
  hub.type = &type;
  if (type.file != nullptr) {
    createFields(type);
    static_cast<gc::Layout&>(hub) = layOutInstances(type);
  } else if (type.isArray()) {
    static_cast<gc::Layout&>(hub) = layOutElements(*type.component);
    if (!type.component->isPrimitive()) hub.elementClassWord = type.component->hub->classWord();
  }
  size_t ownBytes = hubBytes(tables.vtable.size());
  size_t staticsBytes = staticsHubBytes(type);
  Address memory = FERRY_TRY(allocateHubs(thread, type, ownBytes + staticsBytes));
  type.hub = &newHub(memory, hub, tables.vtable);
  placeInHierarchy(type, std::move(tables.secondaries));
  if (staticsBytes != 0) layOutStatics(type, memory + ownBytes);
  return std::move(tables.overridden);
}

}  // namespace ferry::vm
