// The intrinsics that hand arrays to the leaves of library_routines.h.
#include "jit/frontend/intrinsics.h"
#include "jit/runtime/library_routines.h"
#include "jit/runtime/runtime_calls.h"
#include "vm/loading/class_loading.h"

namespace ferry::jit {

// The library has checked the arguments of all these.
bool Intrinsics::expandStrings() {
  bool isUtf16 = callee_.holder->name == "java/lang/StringUTF16";
  if (isUtf16 && (is("getChar") || is("putChar"))) {
    MemoryAccess access{.type = BasicType::Char,
                        .indexShift = 1,
                        .isPinned = true,
                        .offset = gc::kElementsOffset,
                        .alias = aliasOfElements(BasicType::Byte)};
    Node* index = out().convert(arguments_[1], Type::Long);
    if (is("getChar")) return give(parser_.load(arguments_[0], index, access));
    return give(parser_.store(arguments_[0], index, access, arguments_[2]));
  }
  auto search = [&](auto* function) {
    Parser::Arguments arrays;
    std::ranges::copy_if(arguments_, std::back_inserter(arrays),
                         [](Node* value) { return value->type == Type::Reference; });
    return whenOpen(
        arrays, nullptr, [&] { give(callLeaf(functionAddress(function), Type::Int, arguments_)); }, BasicType::Byte);
  };
  if (callee_.matches("compareTo", "([B[B)I")) return search(isUtf16 ? runtime::compareUtf16 : runtime::compareLatin1);
  if (isUtf16) {
    if (is("compress") && arguments_.size() == 5) return expandNarrowing(UINT8_MAX, /*isAllOrNothing=*/true);
    if (is("indexOfCharUnsafe")) return search(runtime::indexOfChar);
    if (is("indexOfUnsafe")) return search(runtime::indexOfChars);
    return is("indexOfLatin1Unsafe") && search(runtime::indexOfBytesInChars);
  }
  if (is("equals")) return search(runtime::haveEqualBytes);
  if (is("indexOfChar")) return search(runtime::indexOfByte);
  return callee_.matches("indexOf", "([BI[BII)I") && search(runtime::indexOfBytes);
}

bool Intrinsics::expandCoding() {
  if (is("implEncodeAsciiArray")) return expandNarrowing(INT8_MAX, /*isAllOrNothing=*/false);
  if (is("implEncodeISOArray")) return expandNarrowing(UINT8_MAX, /*isAllOrNothing=*/false);
  if (!is("hasNegatives") || !maySpeculate()) return false;
  Node* bytes = assumeNonNull(arguments_[0]);
  assumeRange(bytes, arguments_[1], arguments_[2]);
  return whenOpen({bytes}, nullptr,
                  [&] { give(callLeaf(functionAddress(runtime::hasNegatives), Type::Int, arguments_)); });
}

// The arguments are a source of chars, which may be a byte array; its start; a byte array; its start; and the length.
bool Intrinsics::expandNarrowing(int32_t greatest, bool isAllOrNothing) {
  if (!maySpeculate()) return false;
  Node* from = assumeNonNull(arguments_[0]);
  Node* to = assumeNonNull(arguments_[2]);
  Node* length = arguments_[4];
  assumeRange(from, arguments_[1], length, callee_.descriptor().starts_with("([B") ? 1 : 0);
  assumeRange(to, arguments_[3], length);
  return whenOpen({from}, to, [&] {
    Node* done = callLeaf(functionAddress(runtime::narrowChars), Type::Int,
                          {elementAddress(from, arguments_[1], BasicType::Char),
                           elementAddress(to, arguments_[3], BasicType::Byte), length, graph_.intConstant(greatest)},
                          aliasOfElements(BasicType::Byte));
    done->readsOtherMemory = true;
    give(isAllOrNothing ? out().emit(Op::Select, Type::Int, {out().equal(done, length), done, graph_.intConstant(0)})
                        : done);
  });
}

// Its bases are null for memory outside the heap, which must pass the VM's hook while a guard is on.
bool Intrinsics::expandMismatch() {
  if (target_.hasGuards && !maySpeculate()) return false;
  Parser::Arguments arrays;
  if (target_.hasGuards) arrays = {assumeNonNull(arguments_[0]), assumeNonNull(arguments_[2])};
  return whenOpen(arrays, nullptr,
                  [&] { give(callLeaf(functionAddress(runtime::findMismatch), Type::Int, arguments_)); });
}

bool Intrinsics::expandChecksum() {
  std::string_view holder = callee_.holder->name;
  if (holder.ends_with("/CRC32") && callee_.matches("update", "(II)I")) {
    return give(callLeaf(functionAddress(runtime::updateCrc32WithByte), Type::Int, arguments_));
  }
  bool takesEnd = holder.ends_with("/CRC32C");
  const void* function = takesEnd                     ? functionAddress(runtime::updateCrc32c)
                         : holder.ends_with("/CRC32") ? functionAddress(runtime::updateCrc32)
                                                      : functionAddress(runtime::updateAdler32);
  // CRC32.updateBytes checks the range for updateBytes0. The public methods of the others check it for theirs.
  if (!callee_.matches(holder.ends_with("/CRC32") ? "updateBytes0" : "updateBytes", "(I[BII)I")) return false;
  Node* length = takesEnd ? out().binary(Op::Subtract, arguments_[3], arguments_[2]) : arguments_[3];
  return whenOpen({arguments_[1]}, nullptr, [&] {
    give(callLeaf(function, Type::Int,
                  {arguments_[0], elementAddress(arguments_[1], arguments_[2], BasicType::Byte), length}));
  });
}

bool Intrinsics::expandDigest() {
  runtime::Compression compression = runtime::findCompression(callee_.holder->name);
  const vm::Field* field = callee_.holder->findDeclaredField("state");
  if (compression.function == nullptr || field == nullptr || !maySpeculate()) return false;
  Node* block = assumeNonNull(arguments_[1]);
  assumeRange(block, arguments_[2], graph_.intConstant(compression.blockBytes));
  Node* state = assumeNonNull(parser_.loadField(arguments_[0], *field));
  BasicType word = vm::basicTypeOf(field->descriptor().substr(1));
  // Of the counting runs only a profile comes here. This is about what the Java bodies take.
  constexpr uint64_t kBytecodesPerByte = 100;
  if (target_.counts) parser_.path_.uncounted.bytecodes += kBytecodesPerByte * compression.blockBytes;
  return whenOpen({block}, state, [&] {
    callLeaf(
        functionAddress(compression.function), Type::Void,
        {elementAddress(state, graph_.intConstant(0), word), elementAddress(block, arguments_[2], BasicType::Byte)},
        aliasOfElements(word))
        ->readsOtherMemory = true;
  });
}

bool Intrinsics::expandBigInteger() {
  AliasClass digits = aliasOfElements(BasicType::Int);
  if (is("implMulAdd")) {
    return whenOpen({arguments_[1]}, arguments_[0],
                    [&] { give(callLeaf(functionAddress(runtime::multiplyAndAdd), Type::Int, arguments_, digits)); });
  }
  if (is("implMontgomeryMultiply") || is("implMontgomerySquare")) {
    Parser::Arguments operands = arguments_;
    if (is("implMontgomerySquare")) operands.insert(operands.begin(), arguments_[0]);
    return whenOpen({operands[0], operands[1], operands[2]}, operands.back(), [&] {
      callLeaf(functionAddress(runtime::multiplyMontgomery), Type::Void, operands, digits);
      give(operands.back());
    });
  }
  auto multiply = [&](Node* left, Node* leftLength, Node* right, Node* rightLength, Node* product) {
    return whenOpen({left, right}, product, [&] {
      callLeaf(functionAddress(runtime::multiplyMagnitudes), Type::Void,
               {left, leftLength, right, rightLength, product}, digits);
      give(product);
    });
  };
  if (is("implSquareToLen")) return multiply(arguments_[0], arguments_[1], arguments_[0], arguments_[1], arguments_[2]);
  if (!is("implMultiplyToLen")) return false;
  Node* length = out().binary(Op::Add, arguments_[1], arguments_[3]);
  Node* product = arguments_[4];
  if (product->isConstant()) {
    product = parser_.allocate(Op::NewArray, vm::primitiveArrayClass(BasicType::Int), {length});
  } else if (maySpeculate()) {
    assumeRange(assumeNonNull(product), graph_.intConstant(0), length);
  } else {
    return false;
  }
  return multiply(arguments_[0], arguments_[1], arguments_[2], arguments_[3], product);
}

}  // namespace ferry::jit
