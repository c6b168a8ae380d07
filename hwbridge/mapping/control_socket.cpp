// The VM's end of `vm ctl`. Each request is a verb and its operands, as on that command line.
#include <unistd.h>

#include "hwbridge/manager/messages.h"
#include "hwbridge/mapping/controls.h"
#include "hwbridge/model/clock.h"
#include "vm/native/jni_invocation.h"
#include "vm/runtime/java_threads.h"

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

  Message answer(const Message& request) const {
    const std::string& verb = request[0];
    if (request == Message{"about"}) return {profile().name, program_};
    if (request == Message{"show"}) {
      vm::RunningScope running(ownThread());
      return {Interceptor::describe(ownThread())};
    }
    bool takesOne = verb == "add" || verb == "remove" || verb == "select";
    if (!(takesOne && request.size() == 3) && !(verb == "require" && request.size() >= 3)) {
      refuse("malformed message: a VM knows no `{}` with {} operands", verb, request.size() - 1);
    }
    vm::RunningScope running(ownThread());
    change(ownThread(), request);
    return {};
  }

 private:
  void change(vm::Thread& thread, const Message& request) const {
    vm::HandleScope scope(thread);
    if (thread.javaThread == nullptr &&
        !vm::createJavaThread(thread, vm::mainThreadGroup(), "Ferry Control", true).ok()) {
      thread.pendingException = nullptr;
      refuse("the VM has no memory left for that");
    }
    const std::string& verb = request[0];
    MethodName name = interceptor_.find(thread, loader_, request[1]);
    if (verb == "add") interceptor_.resolve(thread, name, request[2], "vm ctl");
    if (verb == "select") interceptor_.select(thread, name, request[2], "vm ctl");
    if (verb == "remove") Interceptor::remove(thread, name, request[2]);
    if (verb == "require") interceptor_.require(thread, name, std::span(request).subspan(2));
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
