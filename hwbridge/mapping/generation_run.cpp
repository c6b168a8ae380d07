#include "hwbridge/mapping/generation_run.h"

#include <fmt/format.h>

#include "hwbridge/clock/clock.h"
#include "hwbridge/mapping/generation.h"
#include "hwbridge/mapping/names.h"
#include "hwbridge/mapping/requirements.h"
#include "vm/config/run_config.h"
#include "vm/runtime/extension.h"
#include "vm/runtime/runtime.h"

namespace ferry::hwbridge {
namespace {

class GenerationRun final : public vm::Extension {
 public:
  explicit GenerationRun(GenerationOrder order) : order_(std::move(order)) {}

  void programBegins(vm::Thread& thread, vm::Loader& loader) override {
    try {
      generate(thread, findMethod(thread, loader));
      return;
    } catch (const GenerationError& refusal) {
      fmt::print(stderr, "vm: {} cannot become a kernel: {}\n", order_.method, refusal.what());
    } catch (const std::runtime_error& error) {
      fmt::print(stderr, "vm: {}\n", error.what());
    }
    vm::exitProcess(1);
  }

 private:
  vm::Method& findMethod(vm::Thread& thread, vm::Loader& loader) const {
    MemberName name(order_.method);
    vm::Class& type = findNamedClass(thread, loader, name.className, order_.listClasses);
    std::vector<vm::Method*> overloads = findNamedMethods(type, name.member);
    if (overloads.size() == 1) return *overloads.front();
    std::string choices;
    for (const vm::Method* method : overloads) {
      choices += fmt::format("\n  '{}{}'", method->qualifiedName(), method->descriptor());
    }
    refuse("several methods are called {}; name one of them:{}", order_.method, choices);
  }

  void generate(vm::Thread& thread, vm::Method& method) const {
    GenerationOptions options;
    options.lanes = order_.lanes;
    options.shareOfDevice = order_.shareOfDevice.value_or(options.shareOfDevice);
    std::optional<double> error = order_.error ? order_.error : Requirements::annotatedOn(method).error;
    GeneratedFiles generated = generateFiles(thread, method, /*arguments=*/nullptr, options, error);
    order_.write(generated.files);
    fmt::print("{}\n", generated.report);
    if (std::fflush(stdout) != 0) refuse("cannot write to standard output");
  }

  const GenerationOrder order_;
};

}  // namespace

void attachGenerator(GenerationOrder order, vm::RunConfig& config) {
  setProfile(Profile::read(order.platform));
  config.extensions.push_back(new GenerationRun(std::move(order)));
}

}  // namespace ferry::hwbridge
