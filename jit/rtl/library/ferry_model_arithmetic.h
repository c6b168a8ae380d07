// The operators of a generated model that C lacks, or defines otherwise than Java does.
//
// Every value is a uint64_t with zeros beyond its width, and a float is its bits.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

static inline int64_t to_signed(uint64_t value, unsigned bits) {
  return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

// Operators also run where their result is not used, so no operand may trap.
static inline int64_t quotient_of(int64_t a, int64_t b) { return b == 0 ? 0 : b == -1 ? -a : a / b; }
static inline int64_t remainder_of(int64_t a, int64_t b) { return b == 0 || b == -1 ? 0 : a % b; }

static inline float to_float32(uint64_t bits) {
  float value;
  uint32_t narrow = (uint32_t)bits;
  memcpy(&value, &narrow, sizeof value);
  return value;
}

static inline double to_float64(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static inline uint64_t from_float32(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static inline uint64_t from_float64(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

// A double holds every float exactly, so these serve both.
static inline double least_of(double a, double b) { return isnan(a) || a < b || (a == b && signbit(a)) ? a : b; }
static inline double greatest_of(double a, double b) { return isnan(a) || a > b || (a == b && !signbit(a)) ? a : b; }

static inline int64_t saturated(double value, unsigned bits) {
  int64_t most = INT64_MAX >> (64 - bits);
  if (isnan(value)) return 0;
  return value >= (double)most ? most : value <= (double)(-most - 1) ? -most - 1 : (int64_t)value;
}
