#include "vm/native/native_registry.h"

#include "vm/native/jni_methods.h"
#include "vm/objects/class.h"
#include "vm/remote/remote_call.h"

namespace ferry::vm {
namespace {

Slot doNothing(Thread& /*thread*/, Method& /*method*/, Slot* /*arguments*/) { return {}; }

// The worker holds the method's monitor, if it has one.
void runForWorker(Thread& thread, Parcel& request, Parcel& results) {
  Method& method = request.take<Method>(thread);
  Slot* arguments = thread.javaStackTop;
  method.forEachArgument([&](BasicType type, int slot) {
    bool isReference = type == BasicType::Reference;
    arguments[slot].bits = isReference ? addressOf(request.take<Handle>(thread).get()) : request.take<uint64_t>(thread);
  });
  thread.javaStackTop += method.argumentSlots;
  PushedFrame frame(thread, FrameKind::Native, method, arguments);
  if (method.native != nullptr || runtime().nativeLinker->link(thread, method).ok()) {
    Slot result = method.native.load()(thread, method, arguments);
    bool isReference = method.returnType == BasicType::Reference && !thread.hasException();
    results.put(isReference ? Value(thread.root(result.ref)) : Value(result));
  }
  thread.javaStackTop = arguments;
}

Slot runOnMaster(Thread& thread, Method& method, Slot* arguments) {
  Parcel request;
  request.put(method);
  method.forEachArgument([&](BasicType type, int slot) {
    if (type == BasicType::Reference) {
      request.put(Handle(&arguments[slot].ref));
    } else {
      request.put(arguments[slot].bits);
    }
  });
  Parcel results = cluster->call(thread, kMasterNode, kProcedureId<&runForWorker>, request);
  if (thread.hasException()) return {};
  Value result = results.take<Value>(thread);
  return method.returnType == BasicType::Reference ? toSlot(result.reference) : result.primitive;
}

}  // namespace

void NativeRegistry::bindNothing(std::string_view className, std::string_view name, std::string_view descriptor) {
  add(className, {name, descriptor, &doNothing, nullptr, Site::Local, Receiver::Either});
}

void NativeRegistry::add(std::string_view className, const Binding& binding) {
  bindingsByClass_[className].push_back(binding);
}

void NativeRegistry::classDefined(Class& type) {
  auto found = bindingsByClass_.find(type.name);
  if (found == bindingsByClass_.end()) return;
  for (Binding& binding : found->second) {
    Method* method = type.findDeclaredMethod(binding.name, binding.descriptor);
    if (method == nullptr) continue;
    if (binding.receiver == (method->is(kStatic) ? Receiver::Present : Receiver::Absent)) {
      fatal(("the binding of " + method->qualifiedName() + " is wrong about whether it is static").c_str());
    }
    method->leafFunction = binding.leafFunction;
    method->nativeData = &binding;
    method->native = binding.site == Site::Node0 && isWorker() ? &runOnMaster : binding.function;
  }
}

Result<void> NativeRegistry::link(Thread& thread, Method& method) {
  if (method.native.load() != nullptr) return {};
  if (!isWorker()) return linkJniMethod(thread, method);
  method.native = &runOnMaster;
  return {};
}

}  // namespace ferry::vm
