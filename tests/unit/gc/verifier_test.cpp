// verify() aborts, so each damaged heap is checked in a child process.
#include <doctest/doctest.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <string>

#include "tests/unit/gc/fake_vm.h"

namespace ferry::gc::test {
namespace {

// What verify() said before it aborted; empty if it passed.
std::string complaintAbout(FakeVm& vm) {
  std::array<int, 2> pipeEnds{};
  REQUIRE(pipe(pipeEnds.data()) == 0);
  pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_DUMPABLE, 0);
    std::signal(SIGABRT, SIG_DFL);
    dup2(pipeEnds[1], STDERR_FILENO);
    vm.plan->verify(vm);
    _exit(0);
  }
  close(pipeEnds[1]);
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  std::string text(512, '\0');
  text.resize(read(pipeEnds[0], text.data(), text.size()));
  close(pipeEnds[0]);
  CHECK((text.empty() ? status == 0 : WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT));
  return text;
}

#define CHECK_COMPLAINT(vm, text) CHECK(doctest::String(complaintAbout(vm).c_str()) == doctest::Contains(text))

TEST_CASE("verify rejects a reference that is not to the start of a live object") {
  FOR_EACH_PLAN(plan) {
    FakeVm vm(plan, 64 * kMiB);
    Object*& holder = vm.root(vm.make(kPair));
    Object* moved = holder;
    Object* freed = vm.make(kBytes, kMiB);
    Object* large = vm.root(vm.make(kBytes, kMiB));
    Object*& bytes = vm.root(vm.make(kBytes, 64));
    vm.collect(Effort::Full);
    CHECK(complaintAbout(vm).empty());

    for (Object* wrong : {moved, freed, large->at<Object>(64)}) {
      vm.store(holder, kSecond, wrong);
      CHECK_COMPLAINT(vm, "is no object in a live space");
    }
    vm.store(holder, kSecond, bytes->at<Object>(4));
    CHECK_COMPLAINT(vm, "is misaligned");
    vm.store(holder, kSecond, bytes->at<Object>(32));
    CHECK_COMPLAINT(vm, "has no valid class");
    Object::format(addressOf(bytes) + 32, kLeaf);
    CHECK_COMPLAINT(vm, "overlaps another object");
  }
}

TEST_CASE("verify rejects a damaged header, even behind a weak reference") {
  FOR_EACH_PLAN(plan) for (size_t length : {64, 100000}) {
    FakeVm vm(plan, 64 * kMiB);
    Object* array = referent(vm.root(vm.make(kWeak))) = vm.make(kBytes, length);
    for (int32_t wrongLength : {-1, 30000, 1 << 30}) {
      *array->at<int32_t>(kLengthOffset) = wrongLength;
      CHECK_COMPLAINT(vm, "has an impossible size");
    }
    for (uint32_t wrongClass : {8U, 0xDADADADAU}) {
      *array->at<uint32_t>(kClassOffset) = wrongClass;
      CHECK_COMPLAINT(vm, "has no valid class");
    }
  }
}

TEST_CASE("verify finds a store that missed its card") {
  for (size_t holderLength : {100, 100000}) {
    for (size_t targetLength : {100, 100000}) {
      FakeVm vm("generational", 64 * kMiB);
      Object*& holder = vm.root(vm.make(kObjects, holderLength));
      vm.collect(Effort::Full);
      field(holder, element(99)) = vm.make(kBytes, targetLength);
      vm.card(holder, 0) = kDirtyCard;
      CHECK_COMPLAINT(vm, "card is clean");
      vm.store(holder, element(99), field(holder, element(99)));
      CHECK(complaintAbout(vm).empty());
    }
  }
}

}  // namespace
}  // namespace ferry::gc::test
