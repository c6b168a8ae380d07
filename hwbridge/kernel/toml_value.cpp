#include "hwbridge/kernel/toml_value.h"

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>

namespace ferry::hwbridge {

struct TomlValue::Node {
  std::shared_ptr<const toml::table> document;
  const toml::node& value;

  TomlValue child(const toml::node& node, std::string_view key) const {
    return {std::make_shared<Node>(Node{document, node}), std::string(key)};
  }
};

std::string readTypedFile(const std::filesystem::path& file) {
  constexpr uintmax_t kLargestBytes = 1 << 20;
  std::error_code error;
  uintmax_t size = std::filesystem::file_size(file, error);
  if (error) refuse("cannot read {}: {}; check the path", file.string(), error.message());
  if (size > kLargestBytes) refuse("{} is larger than the limit of 1 MiB", file.string());
  std::string text(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text))) {
    refuse("cannot read {}: {}", file.string(), std::strerror(errno));
  }
  return text;
}

std::string tomlString(const std::string& text) {
  std::string quoted = "\"";
  for (char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    bool isControl = (letter >= 0 && letter < ' ') || letter == '\x7f';
    quoted += isControl ? fmt::format("\\u{:04x}", int{letter}) : std::string(1, letter);
  }
  return quoted + '"';
}

TomlValue TomlValue::parse(std::string_view text, const std::string& file) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    Place{file}.refuse("the file is in UTF-16; save it as UTF-8");
  }
  try {
    auto document = std::make_shared<const toml::table>(toml::parse(text, std::string_view(file)));
    return {std::make_shared<Node>(Node{document, *document}), ""};
  } catch (const toml::parse_error& error) {
    bool curly = text.find("\u201c") != std::string::npos || text.find("\u2018") != std::string::npos;
    Place{file, error.source().begin.line}.refuse(
        "this is not valid TOML: {}{}", error.description(),
        curly ? "; the file has curly quotes, and TOML needs straight ones" : "");
  }
}

Place TomlValue::place() const {
  const toml::source_region& source = node_->value.source();
  return {source.path ? *source.path : "", std::max(source.begin.line, 1U)};
}

void TomlValue::refuseType(std::string_view wanted) const { place().refuse("`{}` must be {}", key_, wanted); }

bool TomlValue::isString() const { return node_->value.is_string(); }

bool TomlValue::isTable() const { return node_->value.is_table(); }

std::string TomlValue::asString() const {
  if (!isString()) refuseType("a string in quotes");
  return node_->value.as_string()->get();
}

bool TomlValue::asBool() const {
  if (!node_->value.is_boolean()) refuseType("true or false");
  return node_->value.as_boolean()->get();
}

int64_t TomlValue::asInteger(int64_t least, int64_t most) const {
  if (!node_->value.is_integer()) refuseType(isString() ? "a whole number, without quotes" : "a whole number");
  int64_t value = node_->value.as_integer()->get();
  if (value < least || value > most) refuseType(fmt::format("between {} and {}", least, most));
  return value;
}

double TomlValue::asQuantity() const {
  if (!node_->value.is_number()) refuseType(isString() ? "a number, without quotes or a unit" : "a number");
  double value = node_->value.is_integer() ? static_cast<double>(asInteger()) : node_->value.as_floating_point()->get();
  if (!std::isfinite(value) || value < 0) refuseType("finite and not negative");
  return value;
}

size_t TomlValue::asChoice(const std::vector<std::string>& choices) const {
  std::string given = asString();
  auto found = std::ranges::find(choices, given);
  if (found == choices.end()) place().refuse("`{}` cannot be `{}`{}", key_, given, suggestion(given, choices));
  return found - choices.begin();
}

std::vector<TomlValue> TomlValue::asList() const {
  if (!node_->value.is_array()) return {*this};
  std::vector<TomlValue> items;
  for (const toml::node& item : *node_->value.as_array()) items.push_back(node_->child(item, key_));
  return items;
}

std::vector<TomlValue> TomlValue::members() const {
  if (!isTable()) refuseType("a table");
  std::vector<TomlValue> all;
  for (const auto& [key, value] : *node_->value.as_table()) all.push_back(node_->child(value, key.str()));
  std::ranges::sort(all, {}, [](const TomlValue& member) {
    toml::source_position start = member.node_->value.source().begin;
    return std::pair(start.line, start.column);
  });
  return all;
}

const TomlValue& TomlValue::allowOnly(const std::vector<std::string>& keys) const {
  for (const TomlValue& member : members()) {
    if (std::ranges::count(keys, member.key_) != 0) continue;
    member.place().refuse("unknown key `{}`{}{}", member.key_, key_.empty() ? "" : " in `" + key_ + "`",
                          suggestion(member.key_, keys));
  }
  return *this;
}

std::optional<TomlValue> TomlValue::find(std::string_view key) const {
  if (!isTable()) refuseType("a table");
  const toml::node* found = node_->value.as_table()->get(key);
  return found != nullptr ? std::optional(node_->child(*found, key)) : std::nullopt;
}

TomlValue TomlValue::get(std::string_view key) const {
  std::optional<TomlValue> found = find(key);
  if (!found) place().refuse("{} lacks the key `{}`", key_.empty() ? "the file" : "`" + key_ + "`", key);
  return *found;
}

void TomlValue::requireSchema(int version) const {
  std::optional<TomlValue> schema = find("schema");
  if (!schema) place().refuse("the file does not give its format; start it with `schema = {}`", version);
  if (schema->asInteger() != version) {
    schema->place().refuse("this Ferry reads schema {}, not {}", version, schema->asInteger());
  }
}

}  // namespace ferry::hwbridge
