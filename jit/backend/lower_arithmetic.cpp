// Java defines what LLVM leaves open: the quotient that overflows, long shifts, and floats too big for an integer.
// No operation has a fast-math flag, so none is fused or reordered.
#include <cmath>

#include "jit/backend/lowering.h"

namespace ferry::jit {

namespace intrinsic = llvm::Intrinsic;

llvm::Value* Lowering::lowerArithmetic(Node* node) {
  if (node->op == Op::Math) return lowerMath(node);
  Values inputs = valuesOf(node->inputs);
  Value* value = inputs[0];
  bool isFloat = value->getType()->isFloatingPointTy();
  switch (node->op) {
    case Op::Negate: return isFloat ? ir_.CreateFNeg(value) : ir_.CreateNeg(value);
    case Op::Not: return ir_.CreateNot(value);
    case Op::Convert: return lowerConversion(value, typeOf(node->type));
    case Op::ZeroExtend: return ir_.CreateZExt(value, ir_.getInt64Ty());
    case Op::Reinterpret: return ir_.CreateBitCast(value, typeOf(node->type));
    case Op::Select: return ir_.CreateSelect(value, inputs[1], inputs[2]);
    case Op::Narrow: {
      auto type = static_cast<BasicType>(node->immediate);
      return type == BasicType::Boolean ? ir_.CreateAnd(value, 1)
                                        : widen(ir_.CreateTrunc(value, storedType(type)), type);
    }
    default: return isFloat ? lowerFloats(node, value, inputs[1]) : lowerIntegers(node, value, inputs[1]);
  }
}

llvm::Value* Lowering::widen(Value* value, BasicType from) {
  if (vm::stackType(from) == from) return value;
  return ir_.CreateIntCast(value, ir_.getInt32Ty(), from == BasicType::Byte || from == BasicType::Short);
}

llvm::Value* Lowering::lowerIntegers(Node* node, Value* left, Value* right) {
  llvm::Type* type = left->getType();
  bool cannotOverflow = node->immediate != 0;
  auto count = [&] { return ir_.CreateZExt(ir_.CreateAnd(right, type->getIntegerBitWidth() - 1), type); };
  switch (node->op) {
    case Op::Add: return ir_.CreateAdd(left, right, "", false, cannotOverflow);
    case Op::Subtract: return ir_.CreateSub(left, right, "", false, cannotOverflow);
    case Op::Multiply: return ir_.CreateMul(left, right, "", false, cannotOverflow);
    case Op::Divide:
    case Op::Remainder: {
      Value* negates = ir_.CreateICmpEQ(right, llvm::Constant::getAllOnesValue(type));
      Value* divisor = ir_.CreateSelect(negates, llvm::ConstantInt::get(type, 1), right);
      if (node->op == Op::Remainder) return ir_.CreateSRem(left, divisor);
      return ir_.CreateSDiv(ir_.CreateSelect(negates, ir_.CreateNeg(left), left), divisor);
    }
    case Op::And: return ir_.CreateAnd(left, right);
    case Op::Or: return ir_.CreateOr(left, right);
    case Op::Xor: return ir_.CreateXor(left, right);
    case Op::ShiftLeft: return ir_.CreateShl(left, count());
    case Op::ShiftRight: return ir_.CreateAShr(left, count());
    case Op::ShiftRightUnsigned: return ir_.CreateLShr(left, count());
    case Op::Equal: return ir_.CreateICmpEQ(left, right);
    case Op::Less: return ir_.CreateICmpSLT(left, right);
    case Op::Below: return ir_.CreateICmpULT(left, right);
    case Op::ThreeWay:
      return ir_.CreateSub(ir_.CreateZExt(ir_.CreateICmpSGT(left, right), ir_.getInt32Ty()),
                           ir_.CreateZExt(ir_.CreateICmpSLT(left, right), ir_.getInt32Ty()));
    default: fatal("no lowering for an integer operation");
  }
}

llvm::Value* Lowering::lowerFloats(Node* node, Value* left, Value* right) {
  switch (node->op) {
    case Op::Add: return ir_.CreateFAdd(left, right);
    case Op::Subtract: return ir_.CreateFSub(left, right);
    case Op::Multiply: return ir_.CreateFMul(left, right);
    case Op::Divide: return ir_.CreateFDiv(left, right);
    case Op::Remainder: return ir_.CreateFRem(left, right);
    case Op::Equal: return ir_.CreateFCmpOEQ(left, right);
    case Op::Less: return ir_.CreateFCmpOLT(left, right);
    case Op::LessOrEqual: return ir_.CreateFCmpOLE(left, right);
    case Op::ThreeWay: {
      Value* greater = node->immediate > 0 ? ir_.CreateFCmpUGT(left, right) : ir_.CreateFCmpOGT(left, right);
      Value* less = node->immediate > 0 ? ir_.CreateFCmpOLT(left, right) : ir_.CreateFCmpULT(left, right);
      return ir_.CreateSub(ir_.CreateZExt(greater, ir_.getInt32Ty()), ir_.CreateZExt(less, ir_.getInt32Ty()));
    }
    default: fatal("no lowering for a floating-point operation");
  }
}

llvm::Value* Lowering::lowerConversion(Value* value, llvm::Type* to) {
  llvm::Type* from = value->getType();
  if (from->isIntegerTy())
    return to->isIntegerTy() ? ir_.CreateIntCast(value, to, !from->isIntegerTy(1)) : ir_.CreateSIToFP(value, to);
  if (!to->isIntegerTy()) return ir_.CreateFPCast(value, to);
  // LLVM has an intrinsic for this, but would not vectorise it.
  unsigned bits = to->getIntegerBitWidth();
  double limit = std::ldexp(1.0, static_cast<int>(bits) - 1);
  auto unless = [&](Value* isBeyond, const llvm::APInt& bound, Value* result) {
    return ir_.CreateSelect(isBeyond, ir_.getInt(bound), result);
  };
  Value* result = ir_.CreateFPToSI(value, to);
  result = unless(ir_.CreateFCmpOGE(value, llvm::ConstantFP::get(from, limit)), llvm::APInt::getSignedMaxValue(bits),
                  result);
  result = unless(ir_.CreateFCmpOLE(value, llvm::ConstantFP::get(from, -limit)), llvm::APInt::getSignedMinValue(bits),
                  result);
  return unless(ir_.CreateFCmpUNO(value, value), llvm::APInt::getZero(bits), result);
}

llvm::Value* Lowering::lowerMath(Node* node) {
  Values inputs = valuesOf(node->inputs);
  llvm::Type* type = inputs[0]->getType();
  bool isFloat = type->isFloatingPointTy();
  auto apply = [&](intrinsic::ID id) { return ir_.CreateIntrinsic(id, {type}, inputs); };
  // The flag would make the result undefined for one input.
  auto applyToAll = [&](intrinsic::ID id) { return ir_.CreateIntrinsic(id, {type}, {inputs[0], ir_.getFalse()}); };
  switch (static_cast<MathFunction>(node->immediate)) {
    case MathFunction::Sqrt: return apply(intrinsic::sqrt);
    case MathFunction::Abs: return isFloat ? apply(intrinsic::fabs) : applyToAll(intrinsic::abs);
    case MathFunction::Min: return isFloat ? apply(intrinsic::minimum) : apply(intrinsic::smin);
    case MathFunction::Max: return isFloat ? apply(intrinsic::maximum) : apply(intrinsic::smax);
    case MathFunction::Floor: return apply(intrinsic::floor);
    case MathFunction::Ceil: return apply(intrinsic::ceil);
    case MathFunction::Rint: return apply(intrinsic::rint);
    case MathFunction::Fma: return apply(intrinsic::fma);
    case MathFunction::BitCount: return apply(intrinsic::ctpop);
    case MathFunction::LeadingZeros: return applyToAll(intrinsic::ctlz);
    case MathFunction::TrailingZeros: return applyToAll(intrinsic::cttz);
    case MathFunction::ReverseBytes: return apply(intrinsic::bswap);
    case MathFunction::MultiplyHigh: break;
  }
  Value* product =
      ir_.CreateMul(ir_.CreateSExt(inputs[0], ir_.getInt128Ty()), ir_.CreateSExt(inputs[1], ir_.getInt128Ty()));
  return ir_.CreateTrunc(ir_.CreateLShr(product, 64), type);
}

}  // namespace ferry::jit
