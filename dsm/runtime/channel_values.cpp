#include "dsm/runtime/channel_values.h"

#include "dsm/channels/wire.h"
#include "vm/heap/heap_access.h"

namespace ferry::dsm {
namespace {

// Telling a box from any other object takes eight look-ups, and a thread mostly sends one class.
struct LastSent {
  const vm::Class* type = nullptr;
  const vm::Field* boxed = nullptr;
};
thread_local LastSent lastSent;

constinit vm::KnownClass serviceClass{"ferry/Service"};

void checkKind(const channels::Value& value) {
  require(value.kind == 0 ||
          std::string_view("ZBCSIJFD").find(static_cast<char>(value.kind)) != std::string_view::npos);
}

void checkService(const channels::Value& body) {
  require(body.object != nullptr && serviceClass.isSupertypeOf(vm::classOf(handleOf(body.object))));
}

}  // namespace

void checkValues(const channels::Batch& batch) {
  channels::forEachValue(batch, checkKind);
  for (const channels::Message& message : batch) {
    const auto* request = std::get_if<channels::Request>(&message);
    if (request != nullptr && request->verb == channels::Verb::Serve) checkService(request->value);
    const auto* arrival = std::get_if<channels::Arrival>(&message);
    if (arrival != nullptr && arrival->service) checkService(arrival->service->body);
  }
}

channels::Value toValue(vm::Thread& thread, vm::Handle object) {
  if (!object) return {};
  LastSent& last = lastSent;
  if (vm::Class& type = vm::classOf(object); &type != last.type) {
    bool isBox = type.isPartOfJdk() && vm::unbox(thread, object).type != vm::BasicType::Reference;
    last = {&type, isBox ? type.findDeclaredField("value") : nullptr};
  }
  if (last.boxed == nullptr) return {.object = keepAlive(object)};
  return {.kind = static_cast<uint8_t>(last.boxed->type),
          .bits = vm::heap::loadSlot(thread, object, last.boxed->offset, last.boxed->type).bits};
}

vm::Result<vm::Handle> toObject(vm::Thread& thread, SharedHeap& heap, const channels::Value& value) {
  if (value.kind == 0) return heap.claim(thread, thread.root(handleOf(value.object).get()));
  return vm::box(thread, static_cast<vm::BasicType>(value.kind), {.bits = value.bits});
}

}  // namespace ferry::dsm
