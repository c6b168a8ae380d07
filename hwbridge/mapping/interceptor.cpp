#include "hwbridge/mapping/interceptor.h"

#include "vm/classfile/vm_annotations.h"

namespace ferry::hwbridge {

Interceptor::Interceptor(const Settings& settings, PlacementPolicy& policy, StandingHints& hints)
    : context_{settings, policy, hints, Catalog(settings.kernelPath)} {}

MappedMethod& Interceptor::entryOf(vm::Method& method) {
  std::scoped_lock lock(mutex_);
  MappedMethod*& entry = byMethod_[&method];
  if (entry == nullptr) entry = &entries_.emplace_back(method, entries_.size(), context_);
  return *entry;
}

std::vector<MappedMethod*> Interceptor::entries() {
  std::scoped_lock lock(mutex_);
  std::vector<MappedMethod*> all(entries_.size());
  std::ranges::transform(entries_, all.begin(), [](MappedMethod& entry) { return &entry; });
  return all;
}

MethodName Interceptor::find(vm::Thread& thread, vm::Loader& loader, const std::string& name) const {
  MemberName parts(name);
  return {findNamedClass(thread, loader, parts.className, context_.settings.listClasses), parts.member};
}

std::vector<const Selection*> Interceptor::resolve(vm::Thread& thread, const MethodName& name,
                                                   const std::string& implementation, std::string_view why) {
  std::vector<vm::Method*> overloads = findNamedMethods(name.type, name.member);
  std::vector<const Selection*> selections;
  for (vm::Method* method : overloads) {
    if (const Selection* fitting = entryOf(*method).resolve(thread, implementation, why)) selections.push_back(fitting);
  }
  if (selections.empty()) refuseMisfit(context_.catalog, implementation, overloads);
  return selections;
}

void Interceptor::select(vm::Thread& thread, const MethodName& name, const std::string& implementation,
                         std::string_view why) {
  for (const Selection* selection : resolve(thread, name, implementation, why))
    selection->method.select(thread, *selection);
}

void Interceptor::remove(const MethodName& name, const std::string& implementation) {
  if (implementation == "java") refuse("the Java body cannot be removed");
  std::vector<std::string> others;
  bool isFound = false;
  for (vm::Method* method : findNamedMethods(name.type, name.member)) {
    for (Candidate* candidate : entryOf(*method).chooser().candidates()) {
      if (candidate->offload == nullptr || candidate->isRemoved) continue;
      if (others.emplace_back(candidate->name()) == implementation) isFound = candidate->isRemoved = true;
    }
  }
  if (isFound) return;
  refuse("{}.{} has no implementation `{}`{}", name.type.javaName(), name.member, implementation,
         suggestion(implementation, others));
}

void Interceptor::require(const MethodName& name, std::span<const std::string> settings) {
  for (vm::Method* method : findNamedMethods(name.type, name.member)) {
    Chooser& chooser = entryOf(*method).chooser();
    Requirements changed = chooser.requirements();
    for (const std::string& setting : settings) changed.change(setting);
    chooser.require(changed);
  }
}

void Interceptor::applyAnnotations(vm::Thread& thread, vm::Method& method) {
  const vm::ConstantPool& pool = method.holder->pool();
  vm::Bytes annotations = method.info->attributes.find(pool, "RuntimeVisibleAnnotations");
  // javac copies annotations to a bridge method, which only calls the real one.
  if (annotations.empty() || method.is(vm::kBridge) || method.code().bytecode.empty()) return;
  if (Requirements required = Requirements::annotatedOn(method); !required.empty()) {
    entryOf(method).chooser().require(required);
  }
  if (auto name = vm::readAnnotationText(pool, annotations, "Lferry/Offload;")) {
    MappedMethod& entry = entryOf(method);
    entry.select(thread, entry.selection(Selection::Kind::Unbuilt, "@Offload", nullptr, std::string(*name)));
  }
}

}  // namespace ferry::hwbridge
