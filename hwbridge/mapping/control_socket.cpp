// The VM's end of `vm ctl`.
#include <unistd.h>

#include "hwbridge/clock/clock.h"
#include "hwbridge/manager/control_request.h"
#include "hwbridge/mapping/controls.h"
#include "vm/native/jni_invocation.h"
#include "vm/threads/java_threads.h"

namespace ferry::hwbridge {
namespace {

constexpr size_t kStackBytes = 1024 * kKiB;

std::filesystem::path& socketPath = *new std::filesystem::path;

// The thread joins the VM only at the first request that needs it, so a run that nobody steers has no trace of
// it. It is blocked between requests.
vm::Thread& ownThread() {
  if (vm::Thread::current() == nullptr) vm::Thread::attach(kStackBytes).block();
  return *vm::Thread::current();
}

class Control {
 public:
  Control(Interceptor& interceptor, vm::Loader& loader, std::string program)
      : interceptor_(interceptor), loader_(loader), program_(std::move(program)) {}

  Message answer(const Message& message) const {
    ControlRequest request = ControlRequest::parse(message);
    if (request.verb == Verb::About) return {profile().name, program_};
    vm::RunningScope running(ownThread());
    if (request.verb == Verb::Show) return {Interceptor::describe(ownThread())};
    change(ownThread(), request);
    return {};
  }

 private:
  using Verb = ControlRequest::Verb;

  void change(vm::Thread& thread, const ControlRequest& request) const {
    vm::HandleScope scope(thread);
    if (thread.javaThread == nullptr &&
        !vm::createJavaThread(thread, vm::mainThreadGroup(), "Ferry Control", true).ok()) {
      thread.pendingException = nullptr;
      refuse("the VM has no memory left for that");
    }
    const auto& [verb, method, operands] = request;
    MethodName name = interceptor_.find(thread, loader_, method);
    if (verb == Verb::Add) interceptor_.resolve(thread, name, operands[0], "vm ctl");
    if (verb == Verb::Select) interceptor_.select(thread, name, operands[0], "vm ctl");
    if (verb == Verb::Remove) Interceptor::remove(thread, name, operands[0]);
    if (verb == Verb::Require) interceptor_.require(thread, name, operands);
  }

  Interceptor& interceptor_;
  vm::Loader& loader_;
  std::string program_;
};

}  // namespace

void openControlSocket(Interceptor& interceptor, vm::Loader& loader, const std::string& program) {
  try {
    std::filesystem::path path = socketFolder() / fmt::format("vm-{}", getpid());
    auto server = std::make_shared<Server>(path, Server::Access::Owner);
    socketPath = path;
    auto serve = [server, control = Control(interceptor, loader, program)] {
      server->run([&](Server::Peer, const Message& request) { return control.answer(request); }, [](Server::Peer) {});
    };
    if (!vm::spawnOsThread(kStackBytes, serve)) refuse("the system refuses another thread");
  } catch (const InputError& error) {
    fmt::print(stderr, "vm: warning: `vm ctl` cannot reach this VM: {}\n", error.what());
  }
}

void removeControlSocket() {
  if (!socketPath.empty()) unlink(socketPath.c_str());
}

}  // namespace ferry::hwbridge
