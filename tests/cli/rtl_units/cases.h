// The units under test: every kind, at a fast clock and a slow one.
#pragma once

#include <vector>

#include "jit/rtl/units/unit.h"

namespace ferry::jit::rtl {

struct Case {
  UnitShape shape;
  Unit unit;
};

inline std::vector<Case> allCases() {
  using enum UnitKind;
  std::vector<UnitShape> shapes = {
      {Multiply, 1, 1, 1},    {Multiply, 5, 40, 64},  {Multiply, 17, 24, 41},  {Multiply, 32, 32, 32},
      {Multiply, 32, 32, 64}, {Multiply, 64, 64, 64}, {Multiply, 64, 64, 128}, {Multiply, 64, 35, 25},
      {Multiply, 49, 1, 50},  {Multiply, 52, 61, 97},
  };
  for (unsigned bits : {32U, 64U}) {
    for (UnitKind kind : {FloatAdd, FloatMultiply, FloatDivide, FloatMin, FloatMax, Divide, Remainder}) {
      shapes.push_back({kind, bits, bits, bits});
    }
    for (UnitKind kind : {FloatSqrt, FloatFloor, FloatCeil, FloatRint}) shapes.push_back({kind, bits, 0, bits});
    for (UnitKind kind : {FloatEqual, FloatLess, FloatLessOrEqual}) shapes.push_back({kind, bits, bits, 1});
    for (UnitKind kind : {FloatFromInteger, FloatToInteger}) {
      for (unsigned resultBits : {32U, 64U}) shapes.push_back({kind, bits, 0, resultBits});
    }
    shapes.push_back({FloatResize, bits, 0, 96 - bits});
  }
  std::vector<Case> cases;
  for (const UnitShape& shape : shapes) {
    for (double stageNanos : {2.22, 6.67}) cases.push_back({shape, planUnit(shape, stageNanos)});
  }
  return cases;
}

}  // namespace ferry::jit::rtl
