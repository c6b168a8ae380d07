#include "tools/cli/explore/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>

namespace ferry::tools::explore {
namespace {

constexpr size_t kLineWidth = 100;

std::string scaled(double number, double step, std::initializer_list<std::string_view> units) {
  const std::string_view* unit = units.begin();
  for (; number >= 999.5 && unit + 1 != units.end(); unit++) number /= step;
  return number >= 999.5 ? fmt::format("{:.0f}{}", number, *unit) : fmt::format("{:.3g}{}", number, *unit);
}

size_t widthOf(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

// RFC 4180. A spreadsheet would take text that starts with one of these for a formula, unless an apostrophe leads.
std::string csvField(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : value.dump();
  std::string text = value;
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

// A column for each key that any of the flat records has.
std::string csv(const std::vector<Json>& records) {
  Json columns = Json::object();
  for (const Json& record : records) {
    for (const auto& item : record.items()) columns[item.key()] = item.key();
  }
  std::string text;
  auto addLine = [&](const Json& record) {
    Words fields;
    for (const auto& column : columns.items()) fields.push_back(csvField(record.value(column.key(), Json())));
    text += fmt::format("{}\r\n", fmt::join(fields, ","));
  };
  if (!records.empty()) addLine(columns);
  std::ranges::for_each(records, addLine);
  return text;
}

void copyScalars(const Json& from, const std::string& prefix, Json& to) {
  for (const auto& item : from.items()) {
    if (item.value().is_primitive()) to[prefix + item.key()] = item.value();
  }
}

}  // namespace

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  return text;
}

std::string paragraph(const std::string& text) {
  std::istringstream words(printable(text));
  std::string lines;
  size_t lineStart = 0;
  for (std::string word; words >> word; lines += word) {
    if (lines.empty()) continue;
    bool fits = lines.size() - lineStart + word.size() < kLineWidth;
    lines += fits ? ' ' : '\n';
    if (!fits) lineStart = lines.size();
  }
  return lines + '\n';
}

std::string shellWords(const Words& words) {
  Words quoted;
  for (const std::string& word : words) {
    auto isPlain = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || std::strchr("_-+=/.,:@%", letter) != nullptr;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain)) {
      quoted.push_back(word);
      continue;
    }
    std::string& text = quoted.emplace_back("'");
    for (char letter : word) text += letter == '\'' ? std::string_view("'\\''") : std::string_view(&letter, 1);
    text += '\'';
  }
  return fmt::to_string(fmt::join(quoted, " "));
}

std::string jsonText(const Json& document) {
  return document.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string shortNumber(double number) { return scaled(std::round(number), 1000, {"", "k", "M", "G", "T"}); }

std::string shortBytes(double bytes) { return scaled(std::round(bytes), 1024, {" B", " KiB", " MiB", " GiB", " TiB"}); }

std::string shortSeconds(double seconds) { return scaled(seconds * 1e6, 1000, {" us", " ms", " s"}); }

std::string shortFactor(double factor) {
  return factor < 0.995   ? fmt::format("{:.2g}x", factor)
         : factor < 9.995 ? fmt::format("{:.2f}x", factor)
                          : scaled(factor, 1, {"x"});
}

void printTable(const std::string& title, std::string_view alignments, const std::vector<Words>& rows) {
  if (rows.size() < 2) return;
  std::vector<size_t> widths(alignments.size());
  for (const Words& row : rows) {
    for (size_t column = 0; column < row.size(); column++)
      widths[column] = std::max(widths[column], widthOf(row[column]));
  }
  fmt::print("{}", paragraph(title));
  for (const Words& row : rows) {
    std::string line;
    for (size_t column = 0; column < row.size(); column++) {
      std::string padding(widths[column] - widthOf(row[column]), ' ');
      line += "  " + (alignments[column] == '<' ? row[column] + padding : padding + row[column]);
    }
    fmt::print("{}\n", printable(line.substr(0, line.find_last_not_of(' ') + 1)));
  }
  fmt::print("\n");
}

std::string runsCsv(const Json& document) {
  std::vector<Json> records;
  for (const Json& run : document["runs"]) {
    Json& record = records.emplace_back(Json{{"schema", document["schema"]}});
    copyScalars(run["settings"], "", record);
    copyScalars(run, "", record);
    for (const auto& section : run["stats"].items()) {
      if (section.value().is_object()) copyScalars(section.value(), section.key() + ".", record);
    }
  }
  return csv(records);
}

std::string methodsCsv(const Json& document) {
  std::vector<Json> records;
  for (const Json& method : document.value("methods", Json::array())) {
    for (const Json& bound : method["bounds"]) {
      Json& record = records.emplace_back(Json{{"schema", document["schema"]}});
      copyScalars(method, "", record);
      record["obstacles"] = fmt::to_string(fmt::join(method["obstacles"].get<Words>(), "; "));
      copyScalars(bound, "", record);
    }
  }
  return csv(records);
}

}  // namespace ferry::tools::explore
