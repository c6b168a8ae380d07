#include "hwbridge/mapping/mapped_method.h"

#include <fmt/ranges.h>

#include <sstream>

#include "hwbridge/model/clock.h"
#include "vm/runtime/collection.h"
#include "vm/runtime/remote_call.h"
#include "vm/support/events.h"
#include "vm/support/id_table.h"

namespace ferry::hwbridge {
namespace {

using Kind = Selection::Kind;

constexpr std::string_view kAutoAmong = "auto:";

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
    Manifest manifest = catalog.find(kernel).manifest;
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
      chooser_(method),
      selected_(&selection(Kind::Java, "not mapped")) {}

const Selection& MappedMethod::selection(Kind kind, std::string_view why, Candidate* candidate, const std::string& text,
                                         const std::string& failure) {
  std::scoped_lock lock(mutex_);
  for (const Selection& known : selections_) {
    if (known.kind == kind && known.why == why && known.candidate == candidate && known.text == text) return known;
  }
  Selection& made = selections_.emplace_back(Selection{*this, kind, std::string(why), candidate, text, failure, 0});
  made.id = selectionTable().add(&made);
  return made;
}

Candidate& MappedMethod::add(vm::Thread& thread, const KernelChoice& choice, bool isGuess) {
  std::string id = KernelIdentity(choice).id;
  std::unique_lock lock(mutex_);
  if (!offloads_.contains(id)) {
    lock.unlock();
    Offload& made = Offload::create(thread, method_, choice, context_.settings, context_.policy);
    lock.lock();
    offloads_.try_emplace(id, &made);
  }
  return chooser_.add(*offloads_[id], isGuess);
}

// A C model beside RTL is an estimate of the same hardware, so it is no rival.
bool MappedMethod::addFitting(vm::Thread& thread) {
  for (const std::filesystem::path& file : context_.catalog.manifestFiles()) {
    try {
      Manifest manifest = Manifest::read(file);
      if (!fits(manifest, method_)) continue;
      add(thread, {manifest, manifest.implementations().front()}, /*isGuess=*/true);
      if (manifest.native) add(thread, {manifest, Implementation::Native}, /*isGuess=*/true);
    } catch (const InputError& error) {
      warn(method_, fmt::format("auto leaves out {}: {}", file.string(), error.what()));
    }
  }
  return chooser_.candidates().size() > 1;
}

const Selection* MappedMethod::resolve(vm::Thread& thread, const std::string& name, std::string_view why) {
  if (name == "java") return &selection(Kind::Java, why);
  std::vector<KernelChoice> choices;
  for (const std::string& kernel : kernelsIn(name)) choices.push_back(context_.catalog.find(kernel));
  if (!std::ranges::all_of(choices, [&](const KernelChoice& choice) { return fits(choice.manifest, method_); })) {
    return nullptr;
  }
  if (choices.empty()) return addFitting(thread) ? &selection(Kind::Auto, "auto") : nullptr;
  Candidate* last = nullptr;
  for (const KernelChoice& choice : choices) last = &add(thread, choice, /*isGuess=*/false);
  return name.starts_with(kAutoAmong) ? &selection(Kind::Auto, "auto") : &selection(Kind::Fixed, why, last);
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

bool MappedMethod::isUnused() const {
  return !wasCalled_ && (selected_.load()->kind == Kind::Fixed || selected_.load()->kind == Kind::Auto);
}

const Selection& MappedMethod::build(vm::Thread& thread, const Selection& unbuilt) {
  OffTheClock aside(thread);
  try {
    if (const Selection* built = resolve(thread, unbuilt.text, unbuilt.why)) return *built;
    refuseMisfit(context_.catalog, unbuilt.text, std::array{&method_});
  } catch (const InputError& error) {
    return selection(Kind::Broken, unbuilt.why, nullptr, unbuilt.text, error.what());
  }
}

vm::Slot MappedMethod::dispatch(vm::Thread& thread, vm::Method& method, vm::Slot* arguments) {
  // A Java body that is being compared with its kernel is the specification all the way down.
  if (OffTheClock::isActive()) return vm::invokeBody(thread, method, arguments);
  if (!wasCalled_.load(std::memory_order_relaxed)) {
    noteCalled();
    if (vm::isWorker()) vm::tellMaster<&noteCalledElsewhere>(thread, method);
  }
  const std::vector<int32_t>& own = ownSelections();
  const Selection* route =
      number_ < own.size() && own[number_] != 0 ? &Selection::byId(own[number_]) : selected_.load();
  {
    vm::PushedFrame frame(thread, vm::FrameKind::Arguments, method, arguments);
    if (!context_.hints.empty()) context_.hints.noteCall(thread, method, arguments);
    vm::collectIfRequested(thread);
    if (const Selection* unbuilt = route; route->kind == Kind::Unbuilt) {
      route = &build(thread, *unbuilt);
      selected_.compare_exchange_strong(unbuilt, route);
    }
  }
  switch (route->kind) {
    case Kind::Auto: return chooser_.call(thread, arguments, nullptr, route->why);
    case Kind::Broken:
      reportFallback(method, route->text, route->failure);
      return vm::invokeBody(thread, method, arguments);
    case Kind::Fixed: {
      if (route->candidate->isRemoved) return chooser_.callJava(thread, arguments, "its implementation was removed");
      if (chooser_.hasRequirements()) return chooser_.call(thread, arguments, route->candidate, route->why);
      SlotUse slot;
      Offload::Report report;
      return route->candidate->offload->call(thread, arguments, {route->why, false}, slot, report);
    }
    default: return chooser_.callJava(thread, arguments, route->why);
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
