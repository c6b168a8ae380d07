// What the parser asks for when its target has no runtime to call and no profile to go by, as hardware has not.
//
// Code is then linked as it is met, every call is inlined, and every exception is a trap.
#pragma once

#include "jit/ir/graph.h"
#include "vm/calls/decoded_code.h"

namespace ferry::jit {

class ClosedWorld {
 public:
  // Leaves the instruction unlinked if it is of no use to the target. These three may run Java code.
  virtual void link(Method& method, vm::Instruction& instruction) = 0;
  // The prepared method to inline for a call of `target`: itself, or one that does the same. Null to leave the call.
  virtual Method* bodyFor(Method& target, const std::vector<Node*>& arguments) = 0;
  // Does so only if the program cannot tell that it has happened early.
  virtual void initializeEarly(Class& type) = 0;
  // The prepared method that computes `%` for the type.
  virtual Method& remainderOf(Type type) = 0;
  // The classes that the receiver is likely to have. Any other will trap.
  virtual std::vector<Class*> guessClasses(Node* receiver, Class& declared) = 0;

  // So that the target can speak in the source's terms.
  virtual void noteInstruction(const Method& method, uint32_t bci) = 0;
  virtual void noteLocal(const Node* value, const Method& method, uint32_t slot, uint32_t bci) = 0;
  virtual void noteConstantField(const Node* constant, Node* object, const vm::Field& field) = 0;

 protected:
  ~ClosedWorld() = default;
};

}  // namespace ferry::jit
