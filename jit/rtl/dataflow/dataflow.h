// A method as hardware sees it: a tree of loops, and values of a few bits that flow between operators. There are no
// branches. Both sides of an `if` are computed, a Select picks the result, and a condition enables each access.
//
// In outline, `for (i = 0; i < n; i++) if (a[i] > 0) sum += a[i];` becomes one Loop with:
//
//   i       = Phi(0, Add(i, 1))
//   repeats = Less(i, n)
//   element = Load(repeats, a, i)
//   sum     = Phi(0, Add(sum, Select(Less(0, element), element, 0)))
//
// A loop's body always runs to its end. In the last iteration `repeats` is false, and so are most enables.
//
// Invariants: a value belongs to the innermost loop that one of its inputs belongs to, so invariant code is hoisted
// as it is built. A value of an inner loop reaches an outer one only through an Output. A reference is always null or
// a real handle, even on a path that is not taken, so a load that checks its own bounds can never fault.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "jit/rtl/units/unit.h"

namespace ferry::jit::rtl {

constexpr unsigned kHandleBits = 24;

constexpr uint64_t maskOf(unsigned bits) { return bits >= 64 ? ~uint64_t{0} : (uint64_t{1} << bits) - 1; }

// With the inputs, and in brackets what Value::immediate holds.
enum class Kind : uint8_t {
  Constant,  // [its bits]
  Input,     // [index into Dataflow::inputs]
  Counter,   // The number of the loop's iteration. Only analyses use it.
  Phi,       // the value in the first iteration, the value for the next [1 if the first never matters]
  Output,    // a value of an inner loop, as its last iteration left it
  Copy,      // value. What a pass turns a value into, so that its users need not change.
  Total,     // Of all that the threads have given to a Reduce. [index into Parallelism::reductions]

  Add,
  Subtract,
  Multiply,  // Unsigned. The result may be wider than the inputs.
  And,
  Or,
  Xor,
  Not,
  ShiftLeft,  // value, a count below its width
  ShiftRight,
  ShiftRightUnsigned,
  Min,
  Max,
  Equal,
  Less,
  Below,       // Unsigned.
  Select,      // condition, if true, if false
  SignExtend,  // value
  Slice,       // value [lowest bit]. Bits beyond the input are zeros.
  Lookup,      // index [index into Dataflow::tables]
  Unit,        // one or two operands [UnitKind]

  Load,      // enable, object, index, the object's length
  Store,     // the same, and the data
  Allocate,  // enable, length, rows plus one [see vm::allocationAddress]
  Fault,     // condition [status]
  Reduce,    // enable, value [as for Total]
};

struct SourceLine {
  std::string file;
  int number = 0;

  std::string text() const { return number > 0 ? file + ":" + std::to_string(number) : file; }
  bool operator==(const SourceLine&) const = default;
};

struct Loop;
struct Value;

// Cells that an access may share with others. Accesses of different memories never touch the same cell.
struct Memory {
  std::string name;  // As Java would put it: "rows[][]", "Body.mass".
  unsigned id = 0;
  unsigned cellBits = 0;
  bool isArray = false;  // Otherwise each object has one cell, at `offset`.
  uint64_t offset = 0;
  bool holdsReferences = false;
  bool isWritten = false;
  bool holdsDistinctObjects = false;  // No two cells refer to the same object.
  bool isFresh = false;               // All its objects are made during the call, by `allocations`.
  std::vector<Value*> allocations = {};
  // What the first call suggests.
  uint64_t objects = 1;
  uint64_t cellsPerObject = 1;
};

struct Value {
  Kind kind;
  unsigned bits;
  std::vector<Value*> inputs;
  uint64_t immediate = 0;
  Memory* memory = nullptr;
  unsigned id = 0;
  uint64_t possibleOnes = 0;  // All other bits are known to be zero.
  Loop* loop = nullptr;
  size_t position = 0;  // How many of that loop's inner loops come before it.
  std::string name = {};
  SourceLine line = {};

  bool isConstant() const { return kind == Kind::Constant; }
  bool isConstant(uint64_t wanted) const { return isConstant() && immediate == (wanted & maskOf(bits)); }
  int64_t signedConstant() const { return static_cast<int64_t>(immediate << (64 - bits)) >> (64 - bits); }
  bool isAccess() const { return kind == Kind::Load || kind == Kind::Store; }
  bool isPlainDelay() const { return kind == Kind::Phi && immediate != 0; }
  Value* enable() const { return inputs[0]; }
  Value* object() const { return inputs[1]; }
  Value* index() const { return inputs[2]; }
  Value* length() const { return inputs[3]; }
  Value* data() const { return inputs[4]; }
  Value* initial() const { return inputs[0]; }
  Value* next() const { return inputs[1]; }

  void become(Kind other, std::vector<Value*> otherInputs) {
    kind = other;
    inputs = std::move(otherInputs);
    memory = nullptr;
  }
};

inline Value* withoutCopies(Value* value) {
  while (value->kind == Kind::Copy) value = value->inputs[0];
  return value;
}

// How the iterations of a loop run as hardware threads. See jit/rtl/loops/threading.cpp.
struct Parallelism {
  Loop* scope;                 // The loop itself, or one around it. All threads have ended when that has.
  std::vector<Loop*> ordered;  // Inner loops that the threads must enter in turn.
  std::vector<Kind> reductions;
};

// The method itself is a loop that never repeats.
struct Loop {
  Loop* parent = nullptr;
  std::vector<Loop*> children;
  SourceLine line;
  Value* enters = nullptr;  // In the parent.
  Value* repeats = nullptr;
  Value* counter = nullptr;
  std::vector<Value*> phis;
  std::map<unsigned, Value*> outputs;  // By the id of their input.
  // In program order: all that has an effect, and the loads that a store could change.
  std::vector<Value*> effects;
  // For a store and a load, the iterations within which other hardware than the schedule keeps them in order.
  std::map<std::pair<const Value*, const Value*>, int> coveredDistances;
  bool onlyRestarts = false;  // It is not in the source: it starts its one child again after a hazard.
  Parallelism* parallelism = nullptr;
  std::string whySequential;

  bool isInnermost() const { return parent != nullptr && children.empty(); }
  size_t indexInParent() const;
  // A loop contains itself.
  bool contains(const Loop* other) const;
  bool contains(const Value* value) const { return contains(value->loop); }

  template <typename Visit>
  void forEachLoop(Visit visit) {
    visit(*this);
    for (size_t index = 0; index < children.size(); index++) children[index]->forEachLoop(visit);
  }
};

// A value that the host computes for each call.
struct HostInput {
  std::string path;  // As a manifest has it: "this.rows.length".
  Value* value;
};

struct Dataflow {
  Loop& root() { return loops.front(); }

  std::deque<Loop> loops{1};
  std::deque<Value> values;
  std::deque<Memory> memories;
  std::deque<Parallelism> parallelisms;
  std::vector<HostInput> inputs;
  std::vector<std::vector<uint64_t>> tables;
  std::vector<std::string> faults;  // The reason for each status from 1.
  Value* result = nullptr;
  // It is wrong for a call in which a written object can be reached in two ways.
  bool assumesNoAliases = false;
};

// Calls `visit` once for the value and for all that it depends on, as long as `visit` returns true.
template <typename Visit>
void forEachAncestor(const std::vector<Value*>& roots, Visit visit) {
  std::vector<bool> isSeen;
  for (std::vector<Value*> work = roots; !work.empty();) {
    Value* value = work.back();
    work.pop_back();
    if (isSeen.size() <= value->id) isSeen.resize(value->id + 1);
    if (isSeen[value->id]) continue;
    isSeen[value->id] = true;
    if (visit(value)) work.insert(work.end(), value->inputs.begin(), value->inputs.end());
  }
}

// Those that an effect, a loop's control or the result depends on.
std::vector<Value*> findLiveValues(Dataflow& dataflow);

}  // namespace ferry::jit::rtl
