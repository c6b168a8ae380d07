// Reads a TOML file that a person typed. Whatever is missing, misspelt or of the wrong type throws an InputError
// with the file, the line and the near match.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hwbridge/manifest/input_error.h"

namespace ferry::hwbridge {

// Throws an InputError if the file cannot be read, or is far too large to have been typed.
std::string readTypedFile(const std::filesystem::path& file);

// `text` in quotes, for a file that Ferry writes.
std::string tomlString(const std::string& text);

// A value keeps its document alive.
class TomlValue {
 public:
  // The top-level table. `file` names the text in messages.
  static TomlValue parse(std::string_view text, const std::string& file);
  static TomlValue read(const std::filesystem::path& file) { return parse(readTypedFile(file), file); }

  const std::string& key() const { return key_; }
  Place place() const;

  bool isString() const;
  bool isTable() const;
  std::string asString() const;
  bool asBool() const;
  int64_t asInteger(int64_t least = INT64_MIN, int64_t most = INT64_MAX) const;
  // An integer or a float; finite and not negative.
  double asQuantity() const;
  // The index of the string among `choices`.
  size_t asChoice(const std::vector<std::string>& choices) const;
  // A lone value counts as a list of one.
  std::vector<TomlValue> asList() const;

  // For tables. Call `allowOnly` first, so that a misspelt key is reported as such and not as a missing one.
  const TomlValue& allowOnly(const std::vector<std::string>& keys) const;
  std::optional<TomlValue> find(std::string_view key) const;
  TomlValue get(std::string_view key) const;
  std::vector<TomlValue> members() const;  // In the order of the file.
  // Requires `schema = version`; a file without one has schema 1. Call it first, since a later schema may have other
  // keys.
  void requireSchema(int version) const;

 private:
  struct Node;
  TomlValue(std::shared_ptr<const Node> node, std::string key) : node_(std::move(node)), key_(std::move(key)) {}

  [[noreturn]] void refuseType(std::string_view wanted) const;

  std::shared_ptr<const Node> node_;  // Hides toml++, which is slow to compile.
  std::string key_;
};

}  // namespace ferry::hwbridge
