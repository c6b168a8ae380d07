#include "hwbridge/mapping/requirements.h"

#include <fmt/ranges.h>

#include <charconv>
#include <cmath>

#include "hwbridge/manifest/toml_value.h"
#include "vm/classfile/vm_annotations.h"
#include "vm/objects/class.h"

namespace ferry::hwbridge {
namespace {

constexpr int kSchema = 1;

struct Key {
  const char* name;
  const char* element;  // Of the annotation.
  std::optional<double> Requirements::* member;
};

constexpr Key kKeys[] = {{"error", "error", &Requirements::error},
                         {"latency_us", "latencyMicros", &Requirements::latencyMicros},
                         {"mib_per_second", "mibPerSecond", &Requirements::mibPerSecond}};

}  // namespace

Requirements Requirements::annotatedOn(const vm::Method& method) {
  const vm::ConstantPool& pool = method.holder->pool();
  vm::Bytes annotations = method.info->attributes.find(pool, "RuntimeVisibleAnnotations");
  Requirements found;
  for (const Key& key : kKeys) {
    std::optional<double> value = vm::readAnnotationDouble(pool, annotations, "Lferry/Requires;", key.element);
    if (!value || *value == INFINITY) continue;
    if (!(*value >= 0)) {
      fmt::print(stderr, "vm: warning: {}: `{}` of @Requires is {}, and counts as 0\n", method.qualifiedName(),
                 key.element, *value);
      value = 0;
    }
    found.*key.member = value;
  }
  return found;
}

void Requirements::change(std::string_view setting) {
  size_t equals = setting.find('=');
  if (equals == std::string_view::npos) refuse("`{}` is not a requirement such as error=1e-6", setting);
  std::string_view name = setting.substr(0, equals);
  std::string_view text = setting.substr(equals + 1);
  std::vector<std::string> names;
  for (const Key& key : kKeys) {
    if (names.emplace_back(key.name) != name) continue;
    double value = 0;
    auto [end, failure] = std::from_chars(text.begin(), text.end(), value);
    if (text != "none" && (failure != std::errc() || end != text.end() || !std::isfinite(value) || value < 0)) {
      refuse("`{}` must be a number that is not negative, or none; not `{}`", name, text);
    }
    this->*key.member = text == "none" ? std::nullopt : std::optional(value);
    return;
  }
  refuse("there is no requirement `{}`{}", name, suggestion(name, names));
}

double Requirements::mostSeconds(uint64_t bytes) const {
  double seconds = latencyMicros.value_or(INFINITY) / 1e6;
  if (mibPerSecond.value_or(0) == 0 || bytes == 0) return seconds;
  return std::min(seconds, static_cast<double>(bytes) / (*mibPerSecond * (1 << 20)));
}

std::string Requirements::text() const {
  std::vector<std::string> settings;
  for (const Key& key : kKeys) {
    if (this->*key.member) settings.push_back(fmt::format("{}={:g}", key.name, *(this->*key.member)));
  }
  return fmt::format("{}", fmt::join(settings, " "));
}

std::vector<Guidance> Guidance::read(const std::string& file) {
  TomlValue root = TomlValue::read(file);
  root.requireSchema(kSchema);
  root.allowOnly({"schema", "method"});
  std::vector<Guidance> all;
  for (const TomlValue& table : root.get("method").asList()) {
    table.allowOnly({"name", "map", "error", "latency_us", "mib_per_second"});
    Guidance guidance{table.get("name").place(), table.get("name").asString(), {}, {}};
    for (const Key& key : kKeys) {
      if (auto value = table.find(key.name))
        guidance.settings.push_back(fmt::format("{}={}", key.name, value->asQuantity()));
    }
    if (auto implementation = table.find("map")) guidance.implementation = implementation->asString();
    all.push_back(std::move(guidance));
  }
  return all;
}

}  // namespace ferry::hwbridge
