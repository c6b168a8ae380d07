#include "stdlib/native/invoke/member_name.h"

#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "vm/loading/class_linking.h"
#include "vm/loading/class_loading.h"
#include "vm/loading/loader_constraints.h"
#include "vm/loading/method_handles.h"
#include "vm/loading/resolution.h"
#include "vm/native/reflected_members.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

// A MemberName's flags hold these above the member's modifiers, and the reference kind above these.
enum MemberFlag : int32_t {
  kIsMethod = 1 << 16,
  kIsConstructor = 1 << 17,
  kIsField = 1 << 18,
  kIsCallerSensitive = 1 << 20,
  kIsTrustedFinal = 1 << 21,
};
constexpr int kKindShift = 24;
constexpr int32_t kKindMask = 0xf;

constexpr std::string_view kMemberName = "java/lang/invoke/MemberName";
constinit KnownField memberHolder{kMemberName, "clazz"};
constinit KnownField memberSimpleName{kMemberName, "name"};
constinit KnownField memberType{kMemberName, "type"};
constinit KnownField memberFlags{kMemberName, "flags"};
constinit KnownField methodTypeResult{"java/lang/invoke/MethodType", "rtype"};
constinit KnownField methodTypeParameters{"java/lang/invoke/MethodType", "ptypes"};
constinit KnownClass reflectedFieldClass{"java/lang/reflect/Field"};

// What an unresolved MemberName asks for.
struct Request {
  Class* holder;
  std::string name;
  std::string descriptor;
  ReferenceKind kind;
};

int32_t flagsOf(Thread& thread, Handle member) { return heap::load<int32_t>(thread, member, memberFlags); }
int32_t targetOf(Thread& thread, Handle member) { return heap::load<int32_t>(thread, member, known::memberNameTarget); }

ReferenceKind kindOf(Thread& thread, Handle member) {
  return static_cast<ReferenceKind>(flagsOf(thread, member) >> kKindShift & kKindMask);
}

Class& holderOf(Thread& thread, Handle member) {
  return classFromMirror(thread, heap::load<Handle>(thread, member, memberHolder));
}

bool dispatches(ReferenceKind kind) {
  return kind == ReferenceKind::InvokeVirtual || kind == ReferenceKind::InvokeInterface;
}

void setResolution(Thread& thread, Handle member, Class& holder, int32_t flags, ReferenceKind kind, uint32_t target) {
  heap::store<Handle>(thread, member, memberHolder, holder.mirror());
  heap::store<int32_t>(thread, member, memberFlags, flags | static_cast<int32_t>(kind) << kKindShift);
  heap::store<int32_t>(thread, member, known::memberNameTarget, static_cast<int32_t>(target));
}

void setField(Thread& thread, Handle member, Field& field, bool isSetter) {
  ReferenceKind kind = field.is(kStatic) ? (isSetter ? ReferenceKind::PutStatic : ReferenceKind::GetStatic)
                                         : (isSetter ? ReferenceKind::PutField : ReferenceKind::GetField);
  int32_t flags = field.info->flags | kIsField | (isTrustedFinal(field) ? kIsTrustedFinal : 0);
  setResolution(thread, member, *field.holder, flags, kind, field.offset);
}

ReferenceKind callKind(const Method& method, const Class& namedClass, bool isVirtual) {
  if (method.is(kStatic)) return ReferenceKind::InvokeStatic;
  if (!isVirtual || method.dispatchIndex == Method::kNotDispatched || method.is(kFinal) || method.holder->is(kFinal)) {
    return ReferenceKind::InvokeSpecial;
  }
  bool isInterfaceCall = method.holder->is(kInterface) && namedClass.is(kInterface);
  return isInterfaceCall ? ReferenceKind::InvokeInterface : ReferenceKind::InvokeVirtual;
}

void setMethod(Thread& thread, Handle member, Method& method, Class& namedClass, bool isVirtual) {
  ReferenceKind kind = callKind(method, namedClass, isVirtual);
  // The library expects a virtual call's method in a class, even if that inherits it from an interface.
  Class& holder = kind == ReferenceKind::InvokeVirtual && method.holder->is(kInterface) ? namedClass : *method.holder;
  int32_t flags = method.info->flags | (method.isConstructor() ? kIsConstructor : kIsMethod) |
                  (method.has(kCallerSensitive) ? kIsCallerSensitive : 0);
  setResolution(thread, member, holder, flags, kind, method.id);
}

// `type` is a descriptor already, a Class or a MethodType.
std::string descriptorOf(Thread& thread, Handle type) {
  if (known::stringClass.isSupertypeOf(classOf(type))) return toModifiedUtf8(thread, type);
  if (known::classClass.isSupertypeOf(classOf(type))) return classFromMirror(thread, type).descriptor();
  Handle parameters = heap::load<Handle>(thread, type, methodTypeParameters);
  std::string descriptor = "(";
  for (int32_t index = 0; index < heap::length(parameters); index++) {
    descriptor += descriptorOf(thread, heap::loadElement<Handle>(thread, parameters, index));
  }
  return descriptor + ")" + descriptorOf(thread, heap::load<Handle>(thread, type, methodTypeResult));
}

Request readRequest(Thread& thread, Handle member) {
  Class* holder = &holderOf(thread, member);
  return {holder->isArray() ? holder->super : holder,
          toModifiedUtf8(thread, heap::load<Handle>(thread, member, memberSimpleName)),
          descriptorOf(thread, heap::load<Handle>(thread, member, memberType)), kindOf(thread, member)};
}

Method* findRequestedMethod(const Request& request) {
  Class& holder = *request.holder;
  if (holder.isPrimitive() || request.name == "<clinit>") return nullptr;
  if (request.name == "<init>") return holder.findDeclaredMethod(request.name, request.descriptor);
  // Of these, only the linkers are methods in the VM. The library builds its own invokers for the rest.
  if (findSignaturePolymorphic(holder, request.name) != nullptr) return findLinker(request.name, request.descriptor);
  return holder.findMethod(request.name, request.descriptor);
}

// The checks that the instruction of the same kind would make. A null caller is trusted.
Result<void> checkCall(Thread& thread, const Request& request, Method& method, Handle caller) {
  bool isOfWrongKind =
      method.is(kStatic) != (request.kind == ReferenceKind::InvokeStatic) ||
      (dispatches(request.kind) && request.holder->is(kInterface) != (request.kind == ReferenceKind::InvokeInterface));
  if (isOfWrongKind) return throwNew(thread, "java/lang/IncompatibleClassChangeError", method.sourceSignature());
  if (request.kind == ReferenceKind::InvokeSpecial && method.is(kAbstract)) {
    return throwNew(thread, "java/lang/AbstractMethodError", method.sourceSignature());
  }
  if (!caller) return {};
  Class& from = classFromMirror(thread, caller);
  if (FERRY_TRY(canAccessMember(thread, from, *method.holder, method.info->flags))) {
    return constrainLoaders(thread, from, *method.holder, *method.info);
  }
  return throwNew(thread, "java/lang/IllegalAccessError",
                  "class " + from.javaName() + " tried to access method '" + method.sourceSignature() + "'");
}

// A speculative request gets null for a member that is not there, which spares the library an exception.
Result<Handle> resolve(Thread& thread, Handle member, Handle caller, int32_t /*lookupModes*/, bool isSpeculative) {
  Request request = readRequest(thread, member);
  FERRY_TRY(linkClass(thread, *request.holder));
  if ((flagsOf(thread, member) & kIsField) != 0) {
    Field* field = request.holder->findField(request.name, request.descriptor);
    if (field == nullptr) {
      if (isSpeculative) return Handle();
      return throwNew(thread, "java/lang/NoSuchFieldError", request.name);
    }
    if (caller) FERRY_TRY(constrainLoaders(thread, classFromMirror(thread, caller), *field->holder, *field->info));
    setField(thread, member, *field,
             request.kind == ReferenceKind::PutField || request.kind == ReferenceKind::PutStatic);
    return member;
  }
  Method* method = findRequestedMethod(request);
  if (method == nullptr) {
    if (isSpeculative) return Handle();
    return throwNew(thread, "java/lang/NoSuchMethodError",
                    "'" + sourceSignature(*request.holder, request.name, request.descriptor) + "'");
  }
  FERRY_TRY(checkCall(thread, request, *method, caller));
  setMethod(thread, member, *method, *request.holder, dispatches(request.kind));
  return member;
}

// From a reflection object. A signature-polymorphic method is left blank, which the library takes as its cue.
void initFromReflected(Thread& thread, Handle member, Handle reflected) {
  if (reflectedFieldClass.isSupertypeOf(classOf(reflected))) {
    return setField(thread, member, fieldFromReflected(thread, reflected), /*isSetter=*/false);
  }
  Method& method = methodFromReflected(thread, reflected);
  if (findSignaturePolymorphic(*method.holder, method.name()) == nullptr) nameMethod(thread, member, method);
}

// Fills in what a method's MemberName lacks. A field's has its name and type from the start.
Result<void> expand(Thread& thread, Handle member) {
  if ((flagsOf(thread, member) & (kIsMethod | kIsConstructor)) == 0) return {};
  Method& method = namedMethod(thread, member);
  auto supply = [&](KnownField& field, Handle value) {
    if (!heap::load<Handle>(thread, member, field)) heap::store<Handle>(thread, member, field, value);
  };
  supply(memberHolder, method.holder->mirror());
  supply(memberSimpleName, FERRY_TRY(internedString(thread, method.name())));
  supply(memberType, FERRY_TRY(newString(thread, method.descriptor())));
  return {};
}

int64_t fieldOffset(Thread& thread, Handle member) { return targetOf(thread, member); }

Handle staticFieldBase(Thread& thread, Handle member) { return holderOf(thread, member).statics(); }

// For the library's own assertions: an offset and the holder, or a dispatch index (negative for none) and the member.
Result<Handle> getVmInfo(Thread& thread, Handle member) {
  bool isField = (flagsOf(thread, member) & kIsField) != 0;
  int64_t index = Method::kNotDispatched;
  if (isField) index = fieldOffset(thread, member);
  if (dispatches(kindOf(thread, member))) index = namedMethod(thread, member).dispatchIndex;
  Handle boxedIndex = FERRY_TRY(box(thread, BasicType::Long, toSlot(index)));
  return newArrayWith(thread, known::objectClass,
                      std::array{boxedIndex, isField ? holderOf(thread, member).mirror() : member});
}

}  // namespace

void nameMethod(Thread& thread, Handle memberName, Method& method) {
  setMethod(thread, memberName, method, *method.holder, /*isVirtual=*/true);
}

Method& namedMethod(Thread& thread, Handle memberName) { return Method::byId(targetOf(thread, memberName)); }

void bindMemberName(NativeRegistry& natives) {
  constexpr std::string_view kNatives = "java/lang/invoke/MethodHandleNatives";
  natives.bind<&initFromReflected>(kNatives, "init", "(Ljava/lang/invoke/MemberName;Ljava/lang/Object;)V", Site::Local);
  natives.bind<&expand>(kNatives, "expand", "(Ljava/lang/invoke/MemberName;)V", Site::Local);
  natives.bind<&resolve>(kNatives, "resolve",
                         "(Ljava/lang/invoke/MemberName;Ljava/lang/Class;IZ)Ljava/lang/invoke/MemberName;",
                         Site::Node0);
  natives.bind<&fieldOffset>(kNatives, "objectFieldOffset", "(Ljava/lang/invoke/MemberName;)J", Site::Local);
  natives.bind<&fieldOffset>(kNatives, "staticFieldOffset", "(Ljava/lang/invoke/MemberName;)J", Site::Local);
  natives.bind<&staticFieldBase>(kNatives, "staticFieldBase", "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;",
                                 Site::Local);
  natives.bind<&getVmInfo>(kNatives, "getMemberVMInfo", "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;",
                           Site::Local);
}

}  // namespace ferry::stdlib
