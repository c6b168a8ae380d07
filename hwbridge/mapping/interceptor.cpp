#include "hwbridge/mapping/interceptor.h"

#include "hwbridge/mapping/other_nodes.h"
#include "vm/classfile/vm_annotations.h"
#include "vm/loading/class_unloading.h"

namespace ferry::hwbridge {

Interceptor::Interceptor(const Settings& settings, PlacementPolicy& policy, StandingHints& hints)
    : context_{settings, policy, hints, Catalog(settings.kernelPath)} {
  instance = this;
}

MappedMethod& Interceptor::entryOf(vm::Method& method) {
  std::scoped_lock lock(mutex_);
  MappedMethod*& entry = byMethod_[&method];
  if (entry == nullptr) {
    vm::keepLoadedForGood(*method.holder);
    entry = &entries_.emplace_back(method, entries_.size(), context_);
  }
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
  for (const Selection* selection : selections) {
    onEachWorker<&resolveHere>(thread, selection->method.method(), implementation, why, selection->id);
  }
  return selections;
}

void Interceptor::resolveHere(vm::Thread& thread, vm::Method& method, std::string_view implementation,
                              std::string_view why, uint32_t mastersId) {
  const Selection* selection = instance->entryOf(method).resolve(thread, std::string(implementation), why);
  if (selection == nullptr) refuseMisfit(instance->context_.catalog, std::string(implementation), std::array{&method});
  selection->answerTo(mastersId);
}

void Interceptor::select(vm::Thread& thread, const MethodName& name, const std::string& implementation,
                         std::string_view why) {
  for (const Selection* selection : resolve(thread, name, implementation, why)) select(thread, *selection);
}

void Interceptor::select(vm::Thread& thread, const Selection& selection) {
  selection.method.select(thread, selection);
  onEachWorker<&selectHere>(thread, selection.id);
}

void Interceptor::selectHere(vm::Thread& thread, uint32_t id) {
  const Selection& selection = Selection::byId(id);
  selection.method.select(thread, selection);
}

void Interceptor::remove(vm::Thread& thread, const MethodName& name, const std::string& implementation) {
  removeHere(thread, name.type, name.member, implementation);
  onEachWorker<&removeHere>(thread, name.type, name.member, implementation);
}

void Interceptor::removeHere(vm::Thread& /*thread*/, vm::Class& type, std::string_view member,
                             std::string_view implementation) {
  if (implementation == "java") refuse("the Java body cannot be removed");
  std::vector<std::string> others;
  bool isFound = false;
  for (vm::Method* method : findNamedMethods(type, member)) {
    for (Candidate* candidate : instance->entryOf(*method).chooser().candidates()) {
      if (candidate->offload == nullptr || candidate->isRemoved) continue;
      if (others.emplace_back(candidate->name()) == implementation) isFound = candidate->isRemoved = true;
    }
  }
  // A worker may not have built what an annotation names.
  if (isFound || vm::isWorker()) return;
  refuse("{}.{} has no implementation `{}`{}", type.javaName(), member, implementation,
         suggestion(implementation, others));
}

void Interceptor::require(vm::Thread& thread, const MethodName& name, std::span<const std::string> settings) {
  for (vm::Method* method : findNamedMethods(name.type, name.member)) {
    Chooser& chooser = entryOf(*method).chooser();
    Requirements changed = chooser.requirements();
    for (const std::string& setting : settings) changed.change(setting);
    chooser.require(changed);
    for (const std::string& setting : settings) onEachWorker<&requireHere>(thread, *method, setting);
  }
}

void Interceptor::requireHere(vm::Thread& /*thread*/, vm::Method& method, std::string_view setting) {
  Chooser& chooser = instance->entryOf(method).chooser();
  Requirements changed = chooser.requirements();
  changed.change(setting);
  chooser.require(changed);
}

std::string Interceptor::describeHere(vm::Thread& /*thread*/) {
  std::string text;
  for (MappedMethod* entry : instance->entries()) text += entry->describe();
  return text.empty() ? "no method is mapped\n" : text;
}

std::string Interceptor::describe(vm::Thread& thread) {
  if (vm::nodeCount() == 1) return describeHere(thread);
  std::string text;
  for (uint16_t node = 0; node < vm::nodeCount(); node++) {
    text += fmt::format("node {}\n{}", node, vm::callOnNode<&describeHere>(thread, node));
  }
  return text;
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
    entryOf(method).selectAnnotated(thread, std::string(*name));
  }
}

}  // namespace ferry::hwbridge
