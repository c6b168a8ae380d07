// The graph of a method with all that it calls, and with nothing left that hardware cannot do.
#pragma once

#include "jit/frontend/closed_world.h"
#include "jit/rtl/lowering/samples.h"
#include "jit/rtl/lowering/source_map.h"
#include "vm/code/hardware_generator.h"

namespace ferry::jit::rtl {

class WholeMethod final : private ClosedWorld {
 public:
  // Throws a Refusal. Its roots belong to the innermost HandleScope.
  WholeMethod(vm::Thread& thread, const vm::HardwareRequest& request);

  vm::Thread& thread;
  Method& method;
  Graph graph;
  SourceMap source;
  Samples samples;
  // Why each trap that is no exception leaves the hardware, as in "it calls PrintStream.println".
  std::map<const Node*, std::string> coldPaths;
  bool isApproximate = false;  // It has a function such as `exp`.

 private:
  void link(Method& holder, vm::Instruction& instruction) override;
  Method* bodyFor(Method& target, const std::vector<Node*>& arguments) override;
  void initializeEarly(Class& type) override;
  Method& remainderOf(Type type) override;
  std::vector<Class*> guessClasses(Node* receiver, Class& declared) override;
  void noteInstruction(const Method& holder, uint32_t bci) override { source.noteInstruction(holder, bci); }
  void noteLocal(const Node* value, const Method& holder, uint32_t slot, uint32_t bci) override {
    source.noteLocal(value, holder, slot, bci);
  }
  void noteConstantField(const Node* constant, Node* object, const vm::Field& field) override {
    source.noteConstantField(constant, object, field);
  }

  bool prepare(Method& body);
  Method* findSubstitute(std::string_view name, std::string_view descriptor);
  const Class* arrayTypeOf(Node* array);

  std::optional<double> allowedError_;
};

}  // namespace ferry::jit::rtl
