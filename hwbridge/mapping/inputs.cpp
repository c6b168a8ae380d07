#include "hwbridge/mapping/inputs.h"

#include "hwbridge/device/kernel.h"
#include "vm/calls/exceptions.h"
#include "vm/heap/heap_access.h"
#include "vm/loading/class_loading.h"

namespace ferry::hwbridge {
namespace {

using vm::BasicType;

// A class that the method mentions, or that lies beside its own, comes before any other of that name.
vm::Class& classNear(vm::Thread& thread, const vm::Method& method, const std::string& name, const ClassLister& list) {
  const vm::Class& holder = *method.holder;
  for (uint16_t index = 1; index < holder.pool().size(); index++) {
    if (holder.pool().tag(index) != vm::ConstantTag::Class) continue;
    std::string descriptor = fmt::format("L{};", holder.pool().text(index));
    if (JavaType{name}.matches(descriptor)) return loadNamedType(thread, holder, descriptor);
  }
  return findNamedClass(thread, *holder.loader, name, list);
}

}  // namespace

vm::Class& loadNamedType(vm::Thread& thread, const vm::Class& from, std::string_view descriptor) {
  vm::HandleScope scope(thread);
  vm::Result<vm::Class*> type = vm::loadType(thread, *from.loader, descriptor);
  if (type.ok()) return *type.value();
  refuse("cannot load {}: {}", vm::sourceTypeName(descriptor), vm::describeThrowable(thread, thread.takeException()));
}

BoundInputs::BoundInputs(vm::Thread& thread, const Manifest& manifest, const vm::Method& method,
                         const ClassLister& list) {
  for (const Input& input : manifest.inputs) {
    try {
      paths_.push_back(bind(thread, input, method, list));
    } catch (const InputError& error) {
      input.place.refuse("`{}` does not fit {}: {}", input.text, method.qualifiedName(), error.what());
    }
  }
}

BoundInputs::Path BoundInputs::bind(vm::Thread& thread, const Input& input, const vm::Method& method,
                                    const ClassLister& list) {
  Path path;
  path.text = input.text;
  if (input.root == Input::Root::FieldOffset) {
    vm::Class& holder = classNear(thread, method, input.className, list);
    path.constant = findNamedField(holder, std::get<std::string>(input.steps.front()), /*wantsStatic=*/false).offset;
    return path;
  }

  vm::Class* type = method.holder;
  if (input.root == Input::Root::This) {
    if (method.is(vm::kStatic)) refuse("a static method has no `this`");
  } else {
    size_t position = 0;
    int slot = method.is(vm::kStatic) ? 0 : 1;
    vm::forEachParameter(method.descriptor(), [&](std::string_view descriptor) {
      if (position++ == input.parameter) {
        path.slot = slot;
        type = &loadNamedType(thread, *method.holder, descriptor);
      }
      slot += vm::slotCount(vm::basicTypeOf(descriptor));
    });
  }

  for (const Input::Step& step : input.steps) {
    if (const auto* index = std::get_if<int32_t>(&step)) {
      if (!type->isArray()) refuse("{} is no array", type->javaName());
      type = type->component;
      path.steps.push_back({Step::Kind::Element, static_cast<uint32_t>(*index), type->basicType});
    } else if (type->isArray()) {
      if (std::get<std::string>(step) != "length") refuse("an array has only a `length`");
      type = &vm::primitiveClass(BasicType::Int);
      path.steps.push_back({Step::Kind::Length, 0, BasicType::Int});
    } else {
      if (isOpaque(*type)) refuse("a kernel cannot look inside a {}", type->javaName());
      const vm::Field& field = findNamedField(*type, std::get<std::string>(step), /*wantsStatic=*/false);
      type = &loadNamedType(thread, *field.holder, field.descriptor());
      path.steps.push_back({Step::Kind::Field, field.offset, field.type});
    }
  }
  path.type = type->basicType;
  return path;
}

std::vector<BasicType> BoundInputs::types() const {
  std::vector<BasicType> all(paths_.size());
  std::ranges::transform(paths_, all.begin(), &Path::type);
  return all;
}

// The host reads these, so they count as its accesses.
vm::Slot BoundInputs::follow(vm::Thread& thread, const Path& path, vm::Slot value) {
  for (const Step& step : path.steps) {
    vm::HandleScope scope(thread);
    vm::Handle object = thread.root(value.ref);
    if (!object) throw KernelFault(fmt::format("`{}` goes through a null reference", path.text));
    if (step.kind == Step::Kind::Length) return {.i = vm::heap::length(object)};
    size_t offset = step.offsetOrIndex;
    if (step.kind == Step::Kind::Element) {
      if (offset >= static_cast<size_t>(vm::heap::length(object))) {
        throw KernelFault(fmt::format("an index in `{}` is out of bounds", path.text));
      }
      offset = gc::kElementsOffset + (offset << vm::sizeShift(step.type));
    }
    value = vm::heap::loadSlot(thread, object, offset, step.type);
  }
  return value;
}

std::vector<uint64_t> BoundInputs::evaluate(vm::Thread& thread, const vm::Slot* arguments, HeldObjects& objects) const {
  std::vector<uint64_t> values(paths_.size());
  std::ranges::transform(paths_, values.begin(), [&](const Path& path) -> uint64_t {
    if (path.constant) return *path.constant;
    vm::Slot value = follow(thread, path, arguments[path.slot]);
    return path.type == BasicType::Reference ? objects.hold(value.ref, path.text) : normalised(value.bits, path.type);
  });
  return values;
}

}  // namespace ferry::hwbridge
