// The forms in which an exploration is shown. Names from the program stay text in each of them.
#pragma once

#include <nlohmann/json.hpp>

#include "tools/cli/options/explore_settings.h"

namespace ferry::tools::explore {

using Json = nlohmann::ordered_json;

// With a question mark for each control character.
std::string printable(std::string text);
// Printable, and in lines that fit a terminal.
std::string paragraph(const std::string& text);
std::string shellWords(const Words& words);
std::string jsonText(const Json& document);

// Each has about three digits.
std::string shortNumber(double number);
std::string shortBytes(double bytes);
std::string shortSeconds(double seconds);
std::string shortFactor(double factor);

// The first row is the heading. `alignments` has a `<` or a `>` for each column. Without a second row, prints nothing.
void printTable(const std::string& title, std::string_view alignments, const std::vector<Words>& rows);

// Of an exploration's document.
std::string runsCsv(const Json& document);
std::string methodsCsv(const Json& document);

}  // namespace ferry::tools::explore
