#include "vm/loading/method_handles.h"

#include <map>

#include "vm/bytecode/bytecode.h"
#include "vm/calls/exceptions.h"
#include "vm/heap/allocation.h"
#include "vm/heap/heap_access.h"
#include "vm/heap/strings.h"
#include "vm/loading/class_loading.h"
#include "vm/loading/resolution.h"
#include "vm/remote/local_authority.h"

namespace ferry::vm {
namespace {

constexpr std::string_view kNatives = "java/lang/invoke/MethodHandleNatives";

constinit KnownClass methodHandleClass{"java/lang/invoke/MethodHandle"};
constinit KnownMethod findMethodType{kNatives, "findMethodHandleType",
                                     "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"};
constinit KnownMethod linkHandleConstant{
    kNatives, "linkMethodHandleConstant",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;"};
constinit KnownMethod linkCallSite{kNatives, "linkCallSite",
                                   "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                                   "Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"};
constinit KnownMethod linkConstant{kNatives, "linkDynamicConstant",
                                   "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
                                   "Ljava/lang/Object;)Ljava/lang/Object;"};
constinit KnownMethod linkPolymorphic{kNatives, "linkMethod",
                                      "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;"
                                      "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"};

constexpr std::pair<std::string_view, MethodKind> kLinkerNames[] = {
    {"invokeBasic", MethodKind::InvokeBasic},         {"linkToStatic", MethodKind::LinkToStatic},
    {"linkToSpecial", MethodKind::LinkToSpecial},     {"linkToVirtual", MethodKind::LinkToVirtual},
    {"linkToInterface", MethodKind::LinkToInterface},
};

struct Linker {
  MethodInfo info;
  Method* method = nullptr;
};

std::mutex linkersMutex;
std::map<std::pair<MethodKind, std::string>, Linker> linkers;
std::vector<LinkerId> linkerIds;

Method& targetOf(Thread& thread, Handle memberName) {
  return Method::byId(heap::load<int32_t>(thread, memberName, known::memberNameTarget));
}

Result<Handle> mirrorOf(Thread& thread, Class& from, std::string_view descriptor) {
  return FERRY_TRY(loadType(thread, *from.loader, descriptor))->mirror();
}

Result<Handle> newObjectArray(Thread& thread, size_t length) {
  return newArrayOf(thread, known::objectClass.loaded(), static_cast<int32_t>(length));
}

// What linkCallSite and linkDynamicConstant are both told.
struct Bootstrap {
  Handle method;
  Handle name;
  Handle arguments;
};

Result<Bootstrap> resolveBootstrap(Thread& thread, Class& from, const DynamicReference& reference) {
  // A dynamic constant may name itself among its arguments.
  if (thread.nativeStackIsLow()) return throwStackOverflow(thread);
  const BootstrapMethod& specifier = from.file->bootstrapMethods[reference.bootstrapIndex];
  Bootstrap bootstrap;
  bootstrap.method = FERRY_TRY(resolveConstant(thread, from, specifier.methodHandle));
  bootstrap.name = FERRY_TRY(internedString(thread, reference.name));
  if (specifier.arguments.empty()) return bootstrap;
  bootstrap.arguments = FERRY_TRY(newObjectArray(thread, specifier.arguments.size()));
  for (size_t index = 0; index < specifier.arguments.size(); index++) {
    Handle argument = FERRY_TRY(resolveConstant(thread, from, specifier.arguments[index]));
    heap::storeElement<Handle>(thread, bootstrap.arguments, index, argument);
  }
  return bootstrap;
}

Result<Adapter> adapterFrom(Thread& thread, Handle memberName, Handle appendixBox) {
  Method& target = targetOf(thread, memberName);
  FERRY_TRY(initialize(thread, *target.holder));
  return Adapter{&target, heap::loadElement<Handle>(thread, appendixBox, 0)};
}

}  // namespace

Method* findSignaturePolymorphic(Class& holder, std::string_view name) {
  if (holder.name != "java/lang/invoke/MethodHandle" && holder.name != "java/lang/invoke/VarHandle") return nullptr;
  Method* method = holder.findDeclaredMethod(name, {});
  return method != nullptr && method->is(kNative) && method->is(kVarargs) ? method : nullptr;
}

Method* findLinker(std::string_view name, std::string_view descriptor) {
  for (auto [linkerName, kind] : kLinkerNames) {
    if (name != linkerName) continue;
    std::scoped_lock lock(linkersMutex);
    auto& [key, linker] = *linkers.try_emplace({kind, std::string(descriptor)}).first;
    if (linker.method == nullptr) {
      linker.info.flags = kNative | kFinal | kSynthetic | (kind == MethodKind::InvokeBasic ? 0 : kStatic);
      linker.info.name = linkerName;
      linker.info.descriptor = key.second;
      linker.method = &Loader::boot().newMethod(methodHandleClass.loaded(), linker.info, kind);
      runConfig().authority->noteNewLinker(*linker.method);
    }
    return linker.method;
  }
  return nullptr;
}

// The caller holds linkersMutex.
void LocalAuthority::noteNewLinker(Method& linker) { linkerIds.push_back({linker.id, &linker}); }

std::vector<LinkerId> mastersLinkers(size_t first) {
  std::scoped_lock lock(linkersMutex);
  return {linkerIds.begin() + static_cast<ptrdiff_t>(first), linkerIds.end()};
}

void learnMastersLinker(LinkerId linker) {
  std::scoped_lock lock(linkersMutex);
  if (std::exchange(Method::idTable()[linker.id], linker.linker) == nullptr) linkerIds.push_back(linker);
}

Result<Method*> linkerTarget(Thread& thread, MethodKind linker, Handle selector, Handle receiver) {
  HandleScope scope(thread);
  if (linker == MethodKind::InvokeBasic) {
    Handle form = heap::load<Handle>(thread, selector, known::methodHandleForm);
    return &targetOf(thread, heap::load<Handle>(thread, form, known::lambdaFormEntry));
  }
  Method& method = targetOf(thread, selector);
  if (linker == MethodKind::LinkToStatic) return &method;
  if (!receiver) return throwNullPointer(thread);
  if (linker == MethodKind::LinkToSpecial) return &method;
  if (Method* selected = selectMethod(Hub::of(receiver.get()), method)) return selected;
  return throwNotImplemented(thread, classOf(receiver), *method.holder);
}

Result<Adapter> linkInvokeDynamic(Thread& thread, Class& from, uint16_t index) {
  DynamicReference reference = from.pool().dynamic(index);
  Bootstrap bootstrap = FERRY_TRY(resolveBootstrap(thread, from, reference));
  Handle type = FERRY_TRY(methodTypeFor(thread, from, reference.descriptor));
  Handle appendixBox = FERRY_TRY(newObjectArray(thread, 1));
  Value memberName = FERRY_TRY(
      call(thread, linkCallSite,
           {from.mirror(), int32_t{index}, bootstrap.method, bootstrap.name, type, bootstrap.arguments, appendixBox}));
  return adapterFrom(thread, memberName.reference, appendixBox);
}

Result<Adapter> linkPolymorphicCall(Thread& thread, Class& from, uint16_t index) {
  MemberReference reference = from.pool().member(index);
  Handle holder = FERRY_TRY(resolveConstant(thread, from, reference.classIndex));
  Handle name = FERRY_TRY(internedString(thread, reference.name));
  Handle type = FERRY_TRY(methodTypeFor(thread, from, reference.descriptor));
  Handle appendixBox = FERRY_TRY(newObjectArray(thread, 1));
  auto kind = static_cast<int32_t>(ReferenceKind::InvokeVirtual);
  Value memberName = FERRY_TRY(call(thread, linkPolymorphic, {from.mirror(), kind, holder, name, type, appendixBox}));
  return adapterFrom(thread, memberName.reference, appendixBox);
}

Result<Handle> methodTypeFor(Thread& thread, Class& from, std::string_view descriptor) {
  std::vector<std::string_view> parameters;
  std::string_view result = forEachParameter(descriptor, [&](std::string_view type) { parameters.push_back(type); });
  Handle mirrors = FERRY_TRY(newArrayOf(thread, known::classClass.loaded(), static_cast<int32_t>(parameters.size())));
  for (size_t index = 0; index < parameters.size(); index++) {
    heap::storeElement<Handle>(thread, mirrors, index, FERRY_TRY(mirrorOf(thread, from, parameters[index])));
  }
  Handle resultMirror = FERRY_TRY(mirrorOf(thread, from, result));
  return FERRY_TRY(call(thread, findMethodType, {resultMirror, mirrors})).reference;
}

Result<Handle> linkMethodHandleConstant(Thread& thread, Class& from, uint16_t index) {
  MethodHandleReference reference = from.pool().methodHandle(index);
  MemberReference member = from.pool().member(reference.memberIndex);
  bool isField = reference.kind <= ReferenceKind::PutStatic;
  // JVMS 5.4.3.5: a fault of the member comes before one of its type.
  if (isField) {
    FERRY_TRY(resolveField(thread, from, reference.memberIndex));
  } else {
    FERRY_TRY(resolveMethod(thread, from, reference.memberIndex));
  }
  Handle holder = FERRY_TRY(resolveConstant(thread, from, member.classIndex));
  Handle name = FERRY_TRY(internedString(thread, member.name));
  Handle type =
      FERRY_TRY(isField ? mirrorOf(thread, from, member.descriptor) : methodTypeFor(thread, from, member.descriptor));
  auto kind = static_cast<int32_t>(reference.kind);
  return FERRY_TRY(call(thread, linkHandleConstant, {from.mirror(), kind, holder, name, type})).reference;
}

Result<Handle> linkDynamicConstant(Thread& thread, Class& from, uint16_t index) {
  DynamicReference reference = from.pool().dynamic(index);
  Bootstrap bootstrap = FERRY_TRY(resolveBootstrap(thread, from, reference));
  Handle type = FERRY_TRY(mirrorOf(thread, from, reference.descriptor));
  return FERRY_TRY(call(thread, linkConstant,
                        {from.mirror(), int32_t{index}, bootstrap.method, bootstrap.name, type, bootstrap.arguments}))
      .reference;
}

Result<Adapter> LocalAuthority::linkCallSite(Thread& thread, Method& method, const Bytecode& bytecode) {
  auto link = bytecode.opcode == Opcode::invokedynamic ? linkInvokeDynamic : linkPolymorphicCall;
  return link(thread, *method.holder, static_cast<uint16_t>(bytecode.operand));
}

}  // namespace ferry::vm
