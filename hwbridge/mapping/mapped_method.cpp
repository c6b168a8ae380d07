#include "hwbridge/mapping/mapped_method.h"

#include <fmt/ranges.h>

#include <sstream>

#include "hwbridge/clock/clock.h"
#include "hwbridge/mapping/generation.h"
#include "hwbridge/mapping/generation_run.h"
#include "vm/heap/collection.h"
#include "vm/remote/remote_call.h"
#include "vm/support/events.h"
#include "vm/support/id_table.h"
#include "vm/support/stats.h"

namespace ferry::hwbridge {
namespace {

using Kind = Selection::Kind;

constexpr std::string_view kAutoAmong = "auto:";
// Calls that may run in Java, so that the classes which a generated kernel needs get initialised.
constexpr int kMostPostponements = 3;

vm::Counter callsAfterTrial{"generated", "calls_after_trial"};

vm::IdTable<const Selection>& selectionTable() {
  static auto* table = [] {
    auto* made = new vm::IdTable<const Selection>;
    if (vm::isWorker()) made->leaveLowerHalf();
    return made;
  }();
  return *table;
}

// The kernels that a name other than java mentions; none for a bare auto.
std::vector<std::string> kernelsIn(const std::string& name) {
  if (name == "auto") return {};
  if (!name.starts_with(kAutoAmong)) return {name};
  std::vector<std::string> kernels;
  std::istringstream list(name.substr(kAutoAmong.size()));
  for (std::string kernel; std::getline(list, kernel, ',');) kernels.push_back(kernel);
  return kernels;
}

// It reads folders and files, which may be slow.
KernelChoice findKernel(vm::Thread& thread, const Catalog& catalog, const std::string& name) {
  vm::BlockedScope blocked(thread);
  return catalog.find(name);
}

void noteCalledElsewhere(vm::Thread& /*thread*/, vm::Method& method) {
  if (auto* mapped = dynamic_cast<MappedMethod*>(method.dispatcher.load())) mapped->noteCalled();
}

}  // namespace

const Selection& Selection::byId(uint32_t id) { return *selectionTable()[id]; }

void Selection::answerTo(uint32_t mastersId) const { selectionTable().add(this, mastersId); }

std::vector<int32_t>& ownSelections() {
  thread_local std::vector<int32_t> ids;
  return ids;
}

void refuseMisfit(const Catalog& catalog, const std::string& name, std::span<vm::Method* const> overloads) {
  std::vector<std::string> signatures;
  for (const vm::Method* method : overloads) signatures.push_back("`" + method->sourceSignature() + "`");
  for (const std::string& kernel : kernelsIn(name)) {
    if (GenerationOptions::isNamedBy(kernel)) continue;
    Manifest manifest = findKernel(*vm::Thread::current(), catalog, kernel).manifest;
    if (std::ranges::any_of(overloads, [&](const vm::Method* method) { return fits(manifest, *method); })) continue;
    for (const vm::Method* method : overloads) {
      if (!manifest.signature.matches(method->descriptor())) continue;
      manifest.signaturePlace.refuse("the kernel uses `this`, but {} is static", method->qualifiedName());
    }
    std::string nearMatch;
    for (const vm::Method* other : overloads.front()->holder->methods) {
      if (fits(manifest, *other)) nearMatch = fmt::format("; did you mean `{}`?", other->qualifiedName());
    }
    manifest.signaturePlace.refuse("the kernel's signature is `{}`, but the method is {}{}", manifest.signature.text(),
                                   fmt::join(signatures, " or "), nearMatch);
  }
  refuse("no kernel fits {}; `vm kernel list` shows their signatures", fmt::join(signatures, " or "));
}

MappedMethod::MappedMethod(vm::Method& method, size_t number, MappingContext& context)
    : method_(method),
      number_(number),
      context_(context),
      body_(method, context.policy),
      chooser_(body_),
      selected_(&selection(Kind::Java, "not mapped")) {}

const Selection& MappedMethod::selection(Kind kind, std::string_view why, Candidate* candidate, const std::string& text,
                                         const std::string& failure) {
  std::scoped_lock lock(mutex_);
  for (const Selection& known : selections_) {
    if (known.kind == kind && known.why == why && known.candidate == candidate && known.text == text) return known;
  }
  Selection& made = selections_.emplace_back(*this, kind, std::string(why), candidate, text, failure, 0);
  made.id = selectionTable().add(&made);
  return made;
}

Candidate& MappedMethod::add(vm::Thread& thread, const KernelChoice& choice) {
  std::string id = KernelIdentity(choice).id;
  std::unique_lock lock(mutex_);
  if (!offloads_.contains(id)) {
    lock.unlock();
    Offload& made = Offload::create(thread, body_, choice, context_.settings, context_.policy);
    lock.lock();
    offloads_.try_emplace(id, &made);
  }
  return chooser_.add(*offloads_[id]);
}

KernelChoice MappedMethod::findOrGenerate(vm::Thread& thread, const std::string& name, const vm::Slot* arguments) {
  if (!GenerationOptions::isNamedBy(name)) return findKernel(thread, context_.catalog, name);
  GenerationOptions options = GenerationOptions::parse(name);
  try {
    GeneratedFiles generated = generateFiles(thread, method_, arguments, options, chooser_.requirements().error);
    vm::addNote(generated.report);
    return storeGenerated(thread, generated, options.implementation);
  } catch (const GenerationError& refusal) {
    vm::addNote(fmt::format("{}{}: {}", kRefusalNote, method_.qualifiedName(), refusal.what()));
    throw;
  }
}

bool MappedMethod::mayPostpone(const InputError& error) const {
  const auto* refusal = dynamic_cast<const GenerationError*>(&error);
  return refusal != nullptr && refusal->isTemporary && postponements_ < kMostPostponements;
}

// One that has been removed stays so.
const Selection& MappedMethod::resolveBareAuto(vm::Thread& thread, const vm::Slot* arguments) {
  std::vector<std::string> kernels = annotatedKernels_;
  if (kernels.empty() && chooser_.candidates().size() == 1) kernels = {"generate"};
  if (arguments == nullptr && std::ranges::any_of(kernels, GenerationOptions::isNamedBy)) {
    return selection(Kind::Unbuilt, "auto", nullptr, "auto");
  }
  for (const std::string& kernel : kernels) {
    if (std::ranges::count(chooser_.candidates(), kernel, &Candidate::name) != 0) continue;
    try {
      KernelChoice choice = findOrGenerate(thread, kernel, arguments);
      if (!fits(choice.manifest, method_)) refuseMisfit(context_.catalog, kernel, std::array{&method_});
      if (std::ranges::count(chooser_.candidates(), choice.name(), &Candidate::name) == 0) add(thread, choice);
    } catch (const InputError& error) {
      if (mayPostpone(error)) throw;
      warn(method_, fmt::format("auto leaves out {}: {}", kernel, error.what()));
    }
  }
  return selection(Kind::Auto, "auto");
}

void MappedMethod::selectAnnotated(vm::Thread& thread, const std::string& name) {
  if (name != "java") annotatedKernels_ = kernelsIn(name);
  select(thread, selection(Kind::Unbuilt, "@Offload", nullptr, name));
}

const Selection* MappedMethod::resolve(vm::Thread& thread, const std::string& name, std::string_view why,
                                       const vm::Slot* arguments) {
  if (name == "java") return &selection(Kind::Java, why);
  if (kernelsIn(name).empty()) return &resolveBareAuto(thread, arguments);
  std::vector<KernelChoice> choices;
  bool awaitsCall = false;
  for (const std::string& kernel : kernelsIn(name)) {
    if (arguments == nullptr && GenerationOptions::isNamedBy(kernel)) {
      GenerationOptions::parse(kernel);
      awaitsCall = true;
    } else {
      choices.push_back(findOrGenerate(thread, kernel, arguments));
    }
  }
  if (!std::ranges::all_of(choices, [&](const KernelChoice& choice) { return fits(choice.manifest, method_); })) {
    return nullptr;
  }
  if (awaitsCall) return &selection(Kind::Unbuilt, why, nullptr, name);
  Candidate* last = nullptr;
  for (size_t index = 0; index < choices.size(); index++) {
    last = &add(thread, choices[index]);
    beginTrial(kernelsIn(name)[index], *last);
  }
  return name.starts_with(kAutoAmong) ? &selection(Kind::Auto, "auto") : &selection(Kind::Fixed, why, last);
}

void MappedMethod::beginTrial(const std::string& name, Candidate& candidate) {
  if (!GenerationOptions::isNamedBy(name)) return;
  std::optional<double> seconds = GenerationOptions::parse(name).trialSeconds;
  if (seconds) trialEndNanos_ = vm::nanosSinceStart() + static_cast<int64_t>(*seconds * 1e9);
  onTrial_ = seconds ? &candidate : nullptr;
}

// It looks again after each change, so that of two threads the later wish wins.
void MappedMethod::updateDispatcher(vm::Thread& thread) {
  while (true) {
    bool isNeeded = keepsDispatcher_ || selected_.load()->kind != Kind::Java || vm::tracing(vm::Topic::Hw);
    if ((method_.dispatcher == this) == isNeeded) return;
    vm::setDispatcher(thread, method_, isNeeded ? this : nullptr);
  }
}

void MappedMethod::select(vm::Thread& thread, const Selection& selection) {
  selected_ = &selection;
  updateDispatcher(thread);
}

void MappedMethod::keepDispatcher(vm::Thread& thread) {
  if (!keepsDispatcher_.load(std::memory_order_relaxed)) keepsDispatcher_ = true;
  updateDispatcher(thread);
}

void MappedMethod::selectForThread(vm::Thread& thread, uint32_t selectionId) {
  std::vector<int32_t>& own = ownSelections();
  if (own.size() <= number_) own.resize(number_ + 1);
  own[number_] = static_cast<int32_t>(selectionId);
  if (selectionId != 0) keepDispatcher(thread);
}

bool MappedMethod::isUnused() {
  const Selection& selected = *selected_;
  Kind kind = selected.kind;
  bool awaitsGeneration =
      kind == Kind::Unbuilt && GenerationOptions::isNamedBy(selected.text) && selected.why == "--map";
  return !wasCalled_ &&
         (kind == Kind::Fixed || awaitsGeneration || (kind == Kind::Auto && chooser_.candidates().size() > 1));
}

const Selection& MappedMethod::build(vm::Thread& thread, const Selection& unbuilt, const vm::Slot* arguments) {
  if (const Selection* built = unbuilt.built) return *built;
  OffTheClock aside(thread);
  std::unique_lock lock = [&] {
    vm::BlockedScope blocked(thread);
    return std::unique_lock(building_);
  }();
  try {
    if (unbuilt.built == nullptr) unbuilt.built = resolve(thread, unbuilt.text, unbuilt.why, arguments);
    if (unbuilt.built == nullptr) refuseMisfit(context_.catalog, unbuilt.text, std::array{&method_});
  } catch (const InputError& error) {
    const Selection& broken = selection(Kind::Broken, unbuilt.why, nullptr, unbuilt.text, error.what());
    if (mayPostpone(error)) {
      postponements_++;
      return broken;
    }
    unbuilt.built = &broken;
  }
  return *unbuilt.built;
}

vm::Slot MappedMethod::dispatch(vm::Thread& thread, vm::Method& method, vm::Slot* arguments) {
  // A Java body that is being compared with its kernel is the specification all the way down.
  if (OffTheClock::isActive()) return vm::invokeBody(thread, method, arguments);
  Measuring emulation(thread, false);
  if (!wasCalled_.load(std::memory_order_relaxed)) {
    noteCalled();
    if (vm::isWorker()) vm::tellMaster<&noteCalledElsewhere>(thread, method);
  }
  if (Candidate* tried = onTrial_; tried != nullptr && vm::nanosSinceStart() > trialEndNanos_) {
    tried->isRemoved = true;
    callsAfterTrial.add();
  }
  const std::vector<int32_t>& own = ownSelections();
  const Selection* route =
      number_ < own.size() && own[number_] != 0 ? &Selection::byId(own[number_]) : selected_.load();
  {
    vm::PushedFrame frame(thread, vm::FrameKind::Arguments, method, arguments);
    if (!context_.hints.empty()) context_.hints.noteCall(thread, method, arguments);
    vm::collectIfRequested(thread);
    if (const Selection* unbuilt = route; route->kind == Kind::Unbuilt) {
      route = &build(thread, *unbuilt, arguments);
      if (route == unbuilt->built) selected_.compare_exchange_strong(unbuilt, route);
    }
  }
  switch (route->kind) {
    case Kind::Auto:
      if (!hasChosen_.load(std::memory_order_relaxed) && !hasChosen_.exchange(true) &&
          chooser_.candidates().size() == 1) {
        warn(method,
             "auto has only the Java body to choose from; name this method's kernels, as in auto:KERNEL,KERNEL");
      }
      return chooser_.call(thread, arguments, nullptr, route->why);
    case Kind::Broken: reportFallback(method, route->text, route->failure); return body_.call(thread, arguments).result;
    case Kind::Fixed: {
      if (route->candidate->isRemoved)
        return chooser_.callJava(thread, arguments, "its implementation was removed").result;
      if (chooser_.hasRequirements()) return chooser_.call(thread, arguments, route->candidate, route->why);
      SlotUse slot;
      Offload::Report report;
      return route->candidate->offload->call(thread, arguments, {route->why, std::nullopt}, slot, report);
    }
    default: return chooser_.callJava(thread, arguments, route->why).result;
  }
}

std::string MappedMethod::describe() {
  const Selection& selected = *selected_;
  std::vector<Candidate*> candidates = chooser_.candidates();
  std::string required = chooser_.requirements().text();
  if (candidates.size() == 1 && required.empty() && selected.kind == Kind::Java) return "";
  std::string_view name = selected.text;
  if (selected.kind == Kind::Java) name = "java";
  if (selected.kind == Kind::Auto) name = "auto";
  if (selected.kind == Kind::Fixed) name = selected.candidate->isRemoved ? "java" : selected.candidate->name();
  std::string text = fmt::format("{}{}\n  selected: {}\n", method_.qualifiedName(), method_.descriptor(), name);
  if (selected.kind == Kind::Broken) text += fmt::format("  cannot be used: {}\n", selected.failure);
  if (!required.empty()) text += fmt::format("  requires: {}\n", required);
  text += fmt::format("  java: calls={}\n", chooser_.javaCalls());
  for (const Candidate* candidate : candidates) {
    if (candidate->offload == nullptr || candidate->isRemoved) continue;
    text += fmt::format("  {}: {}\n", candidate->name(), candidate->offload->describeCounts());
  }
  return text;
}

}  // namespace ferry::hwbridge
