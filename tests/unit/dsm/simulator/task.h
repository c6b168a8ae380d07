// A coroutine that another can await. Simulated threads are written as plain code, and stop wherever they co_await.
#pragma once

#include <coroutine>
#include <utility>

namespace ferry::dsm::sim {

template <typename T>
struct TaskResult {
  void return_value(T result) { value = result; }
  T take() const { return value; }
  T value{};
};

template <>
struct TaskResult<void> {
  void return_void() {}
  void take() const {}
};

template <typename T = void>
class [[nodiscard]] Task {
 public:
  struct Promise : TaskResult<T> {
    struct ReturnToCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<Promise> done) noexcept {
        return done.promise().caller;
      }
    };

    Task get_return_object() { return Task(std::coroutine_handle<Promise>::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    ReturnToCaller final_suspend() noexcept { return {}; }
    void unhandled_exception() { throw; }  // To whoever resumed it.

    std::coroutine_handle<> caller = std::noop_coroutine();
  };
  using promise_type = Promise;

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  std::coroutine_handle<> handle() const { return handle_; }

  bool await_ready() const { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) {
    handle_.promise().caller = caller;
    return handle_;
  }
  T await_resume() const { return handle_.promise().take(); }

 private:
  explicit Task(std::coroutine_handle<Promise> handle) : handle_(handle) {}

  std::coroutine_handle<Promise> handle_;
};

}  // namespace ferry::dsm::sim
