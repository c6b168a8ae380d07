// What each instruction asks of a frame, and does to it (JVMS 4.10.1.9). Type checking and inference share these rules,
// and differ only in how frames get from one instruction to another.
#pragma once

#include "vm/bytecode/bytecode.h"
#include "vm/verifier/type_system.h"

namespace ferry::vm::verifier {

// For a method that has passed checkCodeStructure. Every function may reject it.
class Rules {
 public:
  Rules(TypeSystem& types, const MethodInfo& method, Budget& budget);

  // Sets the frame to that at the method's entry.
  void enter();
  // Returns whether the locals, or thisIsUninitialized, may have changed.
  bool apply(const Bytecode& instruction);
  // What the handler finds on its stack.
  Type caughtBy(const ExceptionHandler& handler);

  // Puts "iadd at bci 3" before the message.
  void locate(Rejection& rejection, uint32_t bci) const;

  Frame frame;

 private:
  void push(Type type);
  Type popAny();
  Type pop(Type wanted);
  Type popReference();
  void popArguments(const Signature& signature);
  void applyDeclaredEffect(const OpcodeInfo& info);
  void expectWholeValues(size_t slots) const;
  void discard(size_t slots);
  void duplicate(size_t slots, size_t depth);
  [[noreturn]] void rejectOperand(std::string_view wanted, Type found) const;

  Type expectLocal(uint32_t index, Kind wanted) const;
  Type referenceInLocal(uint32_t index) const;
  void store(uint32_t index, Type value);
  void replace(Type from, Type to);

  void accessArray(BasicType element, bool stores);
  Type popReferenceArray();
  void accessField(const Bytecode& instruction);
  void call(const Bytecode& instruction);
  void checkSpecialTarget(uint16_t index);
  void construct(const MemberReference& constructor);
  void checkProtectedUse(const MemberReference& member, bool isField, Type receiver);
  void allocate(const Bytecode& instruction);
  void leave(const OpcodeInfo& info);

  TypeSystem& types_;
  const ConstantPool& pool_;
  const MethodInfo& method_;
  Budget& budget_;
  Signature signature_;
};

}  // namespace ferry::vm::verifier
