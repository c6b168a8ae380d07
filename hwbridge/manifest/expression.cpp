#include "hwbridge/manifest/expression.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "hwbridge/manifest/tokens.h"

namespace ferry::hwbridge {

class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, const Place& place, Scope& scope)
      : tokens_(text, place), place_(place), scope_(scope) {}

  std::vector<Expression::Term> parse() {
    sum();
    if (!tokens_.atEnd()) tokens_.refuseFor("one of + - * / %");
    return terms_;
  }

 private:
  using Operation = Expression::Operation;

  void emit(Operation operation, long double constant = 0, size_t index = 0) {
    terms_.push_back({operation, constant, index});
    checkSize();
  }

  void checkSize() const {
    if (std::max(terms_.size(), factors_) > Expression::kMostTerms) {
      place_.refuse("the expression has more than {} terms", Expression::kMostTerms);
    }
  }

  void sum() {
    product();
    for (bool adds = false; (adds = tokens_.accept("+")) || tokens_.accept("-");) {
      product();
      emit(adds ? Operation::Add : Operation::Subtract);
    }
  }

  void product() {
    factor();
    while (true) {
      Operation operation = Operation::Multiply;
      if (tokens_.accept("/")) {
        operation = Operation::Divide;
      } else if (tokens_.accept("%")) {
        operation = Operation::Remainder;
      } else if (!tokens_.accept("*")) {
        return;
      }
      factor();
      emit(operation);
    }
  }

  void factor() {
    ++factors_;
    checkSize();
    if (tokens_.accept("(")) {
      sum();
      tokens_.expect(")");
    } else if (tokens_.accept("-")) {
      emit(Operation::Constant);
      factor();
      emit(Operation::Subtract);
    } else if (tokens_.atDigit()) {
      std::string digits = tokens_.number();
      char* end = nullptr;
      // The JDK's libraries set the process's locale, whose decimal mark may be a comma.
      static const locale_t kPlain = newlocale(LC_ALL_MASK, "C", nullptr);
      emit(Operation::Constant, strtold_l(digits.c_str(), &end, kPlain));
      if (*end != '\0') place_.refuse("`{}` is not a number", digits);
    } else if (tokens_.atName()) {
      std::string name = tokens_.name();
      if (tokens_.accept("(")) {
        function(name);
      } else {
        path(name);
      }
    } else {
      tokens_.refuseFor("a name or a number");
    }
  }

  void function(const std::string& name) {
    static const std::vector<std::string> kNames = {"ceil", "floor", "log2", "min", "max", "offsetof"};
    constexpr Operation kOperations[] = {Operation::Ceil, Operation::Floor, Operation::Log2, Operation::Min,
                                         Operation::Max};
    size_t index = std::ranges::find(kNames, name) - kNames.begin();
    if (index == kNames.size()) place_.refuse("there is no function `{}`{}", name, suggestion(name, kNames));
    if (name == "offsetof") {
      fieldOffset();
    } else {
      sum();
      if (kOperations[index] >= Operation::Add) {
        tokens_.expect(",");
        sum();
      }
      emit(kOperations[index]);
    }
    tokens_.expect(")");
  }

  void fieldOffset() {
    Input input;
    input.root = Input::Root::FieldOffset;
    input.className = tokens_.name();
    tokens_.expect(".");
    std::string field = tokens_.name();
    for (; tokens_.accept("."); field = tokens_.name()) input.className += "." + field;
    input.text = fmt::format("offsetof({}.{})", input.className, field);
    input.steps.emplace_back(field);
    emitInput(std::move(input));
  }

  void path(const std::string& root) {
    const std::vector<Parameter>& parameters = scope_.signature.parameters;
    auto parameter = std::ranges::find(parameters, root, &Parameter::name);
    if (parameter == parameters.end() && root != "this") return buffer(root);

    Input input;
    input.root = root == "this" ? Input::Root::This : Input::Root::Parameter;
    input.parameter = root == "this" ? 0 : parameter - parameters.begin();
    input.text = root;
    // The types of fields are not known until the kernel is mapped onto a method.
    std::optional<JavaType> type = root == "this" ? std::nullopt : std::optional(parameter->type);
    while (tokens_.at(".") || tokens_.at("[")) type = tokens_.at(".") ? field(input, type) : element(input, type);
    emitInput(std::move(input));
  }

  std::optional<JavaType> field(Input& input, const std::optional<JavaType>& owner) {
    tokens_.expect(".");
    std::string name = tokens_.name();
    bool isArray = owner && owner->dimensions > 0;
    if (isArray ? name != "length" : owner && owner->basicType() != vm::BasicType::Reference) {
      place_.refuse("`{}` is of type {}, which has no field `{}`{}", input.text, owner->text(), name,
                    isArray ? "; did you mean `length`?" : "");
    }
    input.text += "." + name;
    input.steps.emplace_back(name);
    return isArray ? std::optional(JavaType{"int"}) : std::nullopt;
  }

  std::optional<JavaType> element(Input& input, const std::optional<JavaType>& array) {
    if (array && array->dimensions == 0) place_.refuse("`{}` is of type {}, not an array", input.text, array->text());
    tokens_.expect("[");
    std::string digits = tokens_.number();
    int32_t index = 0;
    auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), index);
    if (error != std::errc() || *end != '\0') place_.refuse("`{}` is not an index", digits);
    tokens_.expect("]");
    input.text += fmt::format("[{}]", index);
    input.steps.emplace_back(index);
    return array ? std::optional(array->component()) : std::nullopt;
  }

  void buffer(const std::string& name) {
    auto found = std::ranges::find(scope_.buffers, name);
    if (found != scope_.buffers.end()) return emit(Operation::Buffer, 0, found - scope_.buffers.begin());
    std::vector<std::string> known = scope_.buffers;
    for (const Parameter& parameter : scope_.signature.parameters) known.push_back(parameter.name);
    known.emplace_back("this");
    place_.refuse("`{}` is not a parameter of the signature{}", name, suggestion(name, known));
  }

  void emitInput(Input input) {
    size_t index = std::ranges::find(scope_.inputs, input.text, &Input::text) - scope_.inputs.begin();
    input.place = place_;
    if (index == scope_.inputs.size()) scope_.inputs.push_back(std::move(input));
    emit(Operation::Input, 0, index);
  }

  Tokens tokens_;
  const Place& place_;
  Scope& scope_;
  std::vector<Expression::Term> terms_;
  size_t factors_ = 0;
};

namespace {

long double numberOf(uint64_t bits, vm::BasicType type) {
  if (type == vm::BasicType::Float) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (type == vm::BasicType::Double) return std::bit_cast<double>(bits);
  return static_cast<int64_t>(bits);
}

// As a cast in Java does it.
int64_t saturate(long double number) {
  if (std::isnan(number)) return 0;
  return static_cast<int64_t>(std::clamp<long double>(number, INT64_MIN, INT64_MAX));
}

}  // namespace

Expression Expression::parse(std::string_view text, const Place& place, Scope& scope) {
  Expression expression;
  expression.terms_ = ExpressionParser(text, place, scope).parse();
  return expression;
}

vm::BasicType Expression::type(std::span<const vm::BasicType> inputTypes) const {
  if (terms_.size() == 1 && terms_[0].operation == Operation::Input) return inputTypes[terms_[0].index];
  vm::BasicType widest = vm::BasicType::Int;
  for (const Term& term : terms_) {
    vm::BasicType type = term.operation == Operation::Input ? inputTypes[term.index] : vm::BasicType::Int;
    if (term.operation == Operation::Buffer || type == vm::BasicType::Reference) return vm::BasicType::Reference;
    if (type == vm::BasicType::Long || std::fabs(term.constant) > UINT32_MAX) widest = vm::BasicType::Long;
  }
  return widest;
}

uint64_t Expression::bits(const Operands& operands) const {
  if (terms_.size() == 1 && terms_[0].operation == Operation::Input) return operands.inputs[terms_[0].index];
  return saturate(evaluate(operands));
}

uint64_t Expression::count(const Operands& operands) const {
  long double number = evaluate(operands);
  int64_t whole = saturate(number);
  return number > 0 ? static_cast<uint64_t>(whole) + (whole < number ? 1 : 0) : 0;
}

long double Expression::evaluate(const Operands& operands) const {
  long double stack[kMostTerms];
  size_t depth = 0;
  for (const auto& [operation, constant, index] : terms_) {
    long double right = operation >= Operation::Add ? stack[--depth] : 0;
    if (operation <= Operation::Buffer) ++depth;
    long double& top = stack[depth - 1];
    switch (operation) {
      case Operation::Constant: top = constant; break;
      case Operation::Input: top = numberOf(operands.inputs[index], operands.inputTypes[index]); break;
      case Operation::Buffer: top = static_cast<int64_t>(operands.buffers[index]); break;
      case Operation::Ceil: top = std::ceil(top); break;
      case Operation::Floor: top = std::floor(top); break;
      case Operation::Log2: top = std::log2(top); break;
      case Operation::Add: top += right; break;
      case Operation::Subtract: top -= right; break;
      case Operation::Multiply: top *= right; break;
      case Operation::Divide: top /= right; break;
      case Operation::Remainder: top = std::fmod(top, right); break;
      case Operation::Min: top = std::min(top, right); break;
      case Operation::Max: top = std::max(top, right); break;
    }
  }
  return stack[0];
}

}  // namespace ferry::hwbridge
