// Methods of the JDK that the compiler knows better than their bodies do.
//
// While counters are on, only those are expanded that leave the counts as the interpreter would make them. Under a
// guard, one that hands arrays to a leaf function first tests that they are open.
#pragma once

#include <functional>

#include "jit/frontend/parser.h"

namespace ferry::jit {

class Intrinsics {
 public:
  Intrinsics(Parser& parser, Method& callee, const Parser::Arguments& arguments)
      : parser_(parser),
        graph_(parser.graph_),
        target_(parser.compilation_.target),
        callee_(callee),
        arguments_(arguments) {}

  // Pushes the result, if any. False, with nothing changed, if the method is no intrinsic or must be called this time.
  bool expand();

 private:
  bool is(std::string_view name) const { return callee_.name() == name; }
  Emitter out() { return parser_.out(); }
  bool give(Node* result);
  bool maySpeculate() const;
  bool needsRuntime() const;
  Class* constantClass(Node* mirror) const;
  Node* assumeNonNull(Node* object);
  // The range is in units of 1 << unitShift elements.
  void assumeRange(Node* array, Node* start, Node* length, int32_t unitShift = 0);
  bool whenOpen(const Parser::Arguments& read, Node* written, const std::function<void()>& expansion,
                std::optional<BasicType> element = {});
  Node* elementAddress(Node* array, Node* index, BasicType type);
  Node* callLeaf(const void* function, Type type, Parser::Arguments arguments, std::optional<AliasClass> writes = {});
  bool callRuntime(const void* function, Parser::Arguments arguments, Facts facts);

  bool expandMath();
  bool expandBox();
  bool expandReflection();
  bool expandObject();
  bool expandClass();
  bool expandArrayCopy();
  bool expandNewArray();
  bool expandUnsafe();
  bool ruleOutStatic(Node* base, Node* offset);
  bool expandUnsafeAccess(std::string_view operation, BasicType type, std::string_view order);
  bool expandOther();

  // array_intrinsics.cpp
  bool expandStrings();
  bool expandCoding();
  bool expandNarrowing(int32_t greatest, bool isAllOrNothing);
  bool expandMismatch();
  bool expandChecksum();
  bool isDigest() const;
  bool expandDigest();
  bool expandBigInteger();

  Parser& parser_;
  Graph& graph_;
  const Target& target_;
  Method& callee_;
  const Parser::Arguments& arguments_;
};

}  // namespace ferry::jit
