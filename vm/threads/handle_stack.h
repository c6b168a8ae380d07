// The roots behind a thread's handles. They are freed in the reverse order of their making, back to a mark.
//
// Invariant: a slot never moves, since handles and JNI's local references point at it. So the stack grows by blocks,
// each twice the size of the last, and a native method that leaks millions of references costs only memory.
#pragma once

#include <memory>
#include <vector>

#include "gc/object/vm_binding.h"

namespace ferry::vm {

class HandleStack {
 public:
  using Root = gc::Object**;

  HandleStack() { enterNextBlock(); }

  Root push(gc::Object* object) {
    if (top_ == current_.end) [[unlikely]] {
      enterNextBlock();
    }
    *top_ = object;
    return top_++;
  }

  Root mark() const { return top_; }
  void popTo(Root mark) {
    if (!current_.holds(mark)) [[unlikely]] {
      returnToBlockOf(mark);
    }
    top_ = mark;
  }

  // Whether `root` is a slot of this stack that is in use, and that popTo(mark) would free.
  bool wasPushedSince(Root mark, Root root) const;
  void visit(gc::RootVisitor& visitor) const;

 private:
  struct Range {
    Root begin = nullptr;
    Root end = nullptr;

    // A mark may lie at the end.
    bool holds(Root mark) const { return addressOf(begin) <= addressOf(mark) && addressOf(mark) <= addressOf(end); }
  };

  Range block(size_t index) const;
  Range usedPartOf(size_t index) const;
  void enterNextBlock();
  void returnToBlockOf(Root mark);

  Root top_ = nullptr;
  Range current_;
  size_t blocksInUse_ = 0;
  std::vector<std::unique_ptr<gc::Object*[]>> blocks_;
};

}  // namespace ferry::vm
