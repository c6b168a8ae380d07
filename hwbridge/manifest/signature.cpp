#include "hwbridge/manifest/signature.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "hwbridge/manifest/tokens.h"

namespace ferry::hwbridge {
namespace {

const std::set<std::string_view> kModifiers = {"public", "protected",    "private", "static",
                                               "final",  "synchronized", "strictfp"};

void skipTypeArguments(Tokens& tokens) {
  if (!tokens.accept("<")) return;
  for (int depth = 1; depth > 0;) {
    if (tokens.accept("<")) {
      ++depth;
    } else if (tokens.accept(">")) {
      --depth;
    } else if (std::ranges::none_of(std::array{",", "?", ".", "[", "]"},
                                    [&](auto mark) { return tokens.accept(mark); })) {
      tokens.name();
    }
  }
}

int parseDimensions(Tokens& tokens) {
  int dimensions = 0;
  for (; tokens.accept("["); ++dimensions) tokens.expect("]");
  return dimensions + (tokens.accept("...") ? 1 : 0);
}

JavaType parseType(Tokens& tokens) {
  JavaType type;
  do {
    if (!tokens.atName()) tokens.refuseFor("a type, as in \"int (byte[] data, int count)\",");
    type.element = tokens.name();
  } while (kModifiers.contains(type.element));
  while (!tokens.at("...") && tokens.accept(".")) type.element += "." + tokens.name();
  skipTypeArguments(tokens);
  type.dimensions = parseDimensions(tokens);
  return type;
}

// In source code a dot also comes before a nested class.
std::string withDots(std::string name) {
  std::ranges::replace(name, '$', '.');
  return name;
}

}  // namespace

JavaType JavaType::ofDescriptor(std::string_view descriptor) {
  size_t dimensions = descriptor.find_first_not_of('[');
  return {descriptor == "V" ? "void" : vm::sourceTypeName(descriptor.substr(dimensions)), static_cast<int>(dimensions)};
}

vm::BasicType JavaType::basicType() const {
  if (dimensions == 0) {
    for (char letter : std::string_view("ZBCSIJFDV")) {
      if (ofDescriptor({&letter, 1}).element == element) return static_cast<vm::BasicType>(letter);
    }
  }
  return vm::BasicType::Reference;
}

bool JavaType::matches(std::string_view descriptor) const {
  JavaType actual = ofDescriptor(descriptor);
  return actual.dimensions == dimensions && withDots("." + actual.element).ends_with(withDots("." + element));
}

std::string JavaType::text() const {
  std::string text = element;
  for (int level = 0; level < dimensions; ++level) text += "[]";
  return text;
}

Signature Signature::parse(std::string_view text, const Place& place) {
  Tokens tokens(text, place);
  Signature signature{parseType(tokens), {}};
  if (tokens.atName()) tokens.name();
  tokens.expect("(");
  while (!tokens.accept(")")) {
    if (!signature.parameters.empty() && !tokens.accept(",")) tokens.refuseFor("`,` or `)`");
    JavaType type = parseType(tokens);
    if (!tokens.atName()) tokens.refuseFor("the parameter's name");
    std::string name = tokens.name();
    type.dimensions += parseDimensions(tokens);
    if (std::ranges::count(signature.parameters, name, &Parameter::name) != 0) {
      place.refuse("two parameters are called `{}`", name);
    }
    signature.parameters.push_back({type, name});
  }
  if (!tokens.atEnd() && !tokens.at("throws")) tokens.refuseFor("nothing more");
  return signature;
}

bool Signature::matches(std::string_view methodDescriptor) const {
  size_t count = 0;
  bool same = true;
  std::string_view returned = vm::forEachParameter(methodDescriptor, [&](std::string_view descriptor) {
    same = same && count < parameters.size() && parameters[count].type.matches(descriptor);
    ++count;
  });
  return same && count == parameters.size() && result.matches(returned);
}

std::string Signature::text() const {
  std::vector<std::string> declarations;
  declarations.reserve(parameters.size());
  for (const Parameter& parameter : parameters) declarations.push_back(parameter.type.text() + " " + parameter.name);
  return fmt::format("{} ({})", result.text(), fmt::join(declarations, ", "));
}

}  // namespace ferry::hwbridge
