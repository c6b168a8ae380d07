// Math, StrictMath, and the bits of floating-point numbers.
//
// Invariant: each function has one implementation, which every tier calls. So a result never changes when its caller is
// compiled. StrictMath uses the JDK's own fdlibm, whose bits it specifies. Math uses the C library, which is faster,
// but whose last bit depends on its version and on the processor. So on a cluster of several machines Math keeps its
// bytecode, which calls StrictMath.
#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <string>

#include "stdlib/native/natives.h"
#include "vm/config/run_config.h"

namespace ferry::stdlib {
namespace {

using vm::NativeRegistry;

constexpr std::string_view kMath = "java/lang/Math";
constexpr std::string_view kStrictMath = "java/lang/StrictMath";

double sine(double x) { return std::sin(x); }
double cosine(double x) { return std::cos(x); }
double tangent(double x) { return std::tan(x); }
double exponential(double x) { return std::exp(x); }
double naturalLogarithm(double x) { return std::log(x); }
double decimalLogarithm(double x) { return std::log10(x); }
double squareRoot(double x) { return std::sqrt(x); }

template <typename Real>
Real fusedMultiplyAdd(Real a, Real b, Real c) {
  return std::fma(a, b, c);
}

double power(double base, double exponent) {
  // As on HotSpot. The C library's are sometimes a bit off, and the roots of -0.0 and -Infinity are not their powers.
  if (exponent == 2) return base * base;
  if (exponent == 0.5 && base > 0) return std::sqrt(base);
  // C gives 1 for these.
  if (std::fabs(base) == 1 && !std::isfinite(exponent)) return std::numeric_limits<double>::quiet_NaN();
  return std::pow(base, exponent);
}

template <typename To, typename From>
To sameBits(From value) {
  return std::bit_cast<To>(value);
}

// A string literal that can be a template argument.
template <size_t kSize>
struct FunctionName {
  constexpr FunctionName(const char (&literal)[kSize]) { std::copy_n(literal, kSize, text); }

  char text[kSize];
};

void* findStrictFunction(const char* name) {
  void* libjava = dlopen("libjava.so", RTLD_NOW | RTLD_NOLOAD);
  void* function = dlsym(libjava, (std::string("Java_java_lang_StrictMath_") + name).c_str());
  FERRY_ASSERT(function != nullptr);
  return function;
}

// libjava exports fdlibm only as JNI functions, but they use neither their JNIEnv nor their class.
template <FunctionName kName, typename... Operands>
double strict(Operands... operands) {
  using Function = double (*)(void* env, void* type, Operands...);
  static auto function = reinterpret_cast<Function>(findStrictFunction(kName.text));
  return function(nullptr, nullptr, operands...);
}

template <FunctionName... kNames>
void bindStrictUnary(NativeRegistry& natives) {
  (natives.bindLeaf<&strict<kNames, double>>(kStrictMath, kNames.text, "(D)D", vm::Site::Local), ...);
}

void bindToCLibrary(NativeRegistry& natives) {
  natives.bindLeaf<&sine>(kMath, "sin", "(D)D", vm::Site::Local);
  natives.bindLeaf<&cosine>(kMath, "cos", "(D)D", vm::Site::Local);
  natives.bindLeaf<&tangent>(kMath, "tan", "(D)D", vm::Site::Local);
  natives.bindLeaf<&exponential>(kMath, "exp", "(D)D", vm::Site::Local);
  natives.bindLeaf<&naturalLogarithm>(kMath, "log", "(D)D", vm::Site::Local);
  natives.bindLeaf<&decimalLogarithm>(kMath, "log10", "(D)D", vm::Site::Local);
  natives.bindLeaf<&power>(kMath, "pow", "(DD)D", vm::Site::Local);
}

}  // namespace

void bindMath(NativeRegistry& natives) {
  if (!vm::runConfig().usesStrictMath) bindToCLibrary(natives);
  natives.bindLeaf<&squareRoot>(kMath, "sqrt", "(D)D", vm::Site::Local);
  natives.bindLeaf<&fusedMultiplyAdd<double>>(kMath, "fma", "(DDD)D", vm::Site::Local);
  natives.bindLeaf<&fusedMultiplyAdd<float>>(kMath, "fma", "(FFF)F", vm::Site::Local);

  bindStrictUnary<"sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh">(natives);
  bindStrictUnary<"log", "log10", "log1p", "expm1">(natives);
  natives.bindLeaf<&strict<"atan2", double, double>>(kStrictMath, "atan2", "(DD)D", vm::Site::Local);
  natives.bindLeaf<&strict<"IEEEremainder", double, double>>(kStrictMath, "IEEEremainder", "(DD)D", vm::Site::Local);
  natives.bindLeaf<&squareRoot>(kStrictMath, "sqrt", "(D)D", vm::Site::Local);  // IEEE 754 allows only one result.

  natives.bindLeaf<&sameBits<int32_t, float>>("java/lang/Float", "floatToRawIntBits", "(F)I", vm::Site::Local);
  natives.bindLeaf<&sameBits<float, int32_t>>("java/lang/Float", "intBitsToFloat", "(I)F", vm::Site::Local);
  natives.bindLeaf<&sameBits<int64_t, double>>("java/lang/Double", "doubleToRawLongBits", "(D)J", vm::Site::Local);
  natives.bindLeaf<&sameBits<double, int64_t>>("java/lang/Double", "longBitsToDouble", "(J)D", vm::Site::Local);
}

}  // namespace ferry::stdlib
