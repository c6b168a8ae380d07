#include "hwbridge/profiler/stopwatch.h"

#include "hwbridge/manifest/input_error.h"
#include "vm/calls/calls.h"
#include "vm/runtime/extension.h"
#include "vm/runtime/runtime.h"

namespace ferry::hwbridge {
namespace {

class Stopwatch final : public vm::Extension, vm::Dispatcher {
 public:
  Stopwatch(std::string method, ClassLister listClasses, CallLog& log)
      : method_(std::move(method)), listClasses_(std::move(listClasses)), log_(log) {}

  void programBegins(vm::Thread& thread, vm::Loader& loader) override {
    try {
      MemberName name(method_);
      for (vm::Method* method :
           findNamedMethods(findNamedClass(thread, loader, name.className, listClasses_), name.member)) {
        vm::setDispatcher(thread, *method, this);
      }
    } catch (const InputError& error) {
      fmt::print(stderr, "vm: {}\n", error.what());
      vm::exitProcess(1);
    }
  }

  vm::Slot dispatch(vm::Thread& thread, vm::Method& method, vm::Slot* arguments) override {
    thread_local bool isTiming = false;
    if (isTiming) return vm::invokeBody(thread, method, arguments);
    auto reading = [&]() -> uint64_t {
      return vm::runConfig().barriers.counts ? thread.counts.bytecodes : vm::monotonicNanos();
    };
    isTiming = true;
    uint64_t before = reading();
    vm::Slot result = vm::invokeBody(thread, method, arguments);
    uint64_t amount = reading() - before;
    isTiming = false;
    if (size_t index = log_.calls++; index < CallLog::kMostCalls) log_.amounts[index] = amount;
    return result;
  }

 private:
  std::string method_;
  ClassLister listClasses_;
  CallLog& log_;
};

}  // namespace

void attachStopwatch(std::string method, ClassLister listClasses, CallLog& log, vm::RunConfig& config) {
  config.extensions.push_back(new Stopwatch(std::move(method), std::move(listClasses), log));
}

}  // namespace ferry::hwbridge
