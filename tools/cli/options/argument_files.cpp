#include "tools/cli/options/argument_files.h"

#include <algorithm>

#include "tools/cli/support/failure.h"
#include "tools/cli/support/files.h"

namespace ferry::tools {
namespace {

constexpr std::string_view kSpaces = " \t\r\n\f\v";
constexpr std::string_view kLineEnds = "\r\n";

void skipTo(std::string_view& text, size_t position) { text.remove_prefix(std::min(position, text.size())); }

char take(std::string_view& text) {
  char first = text.front();
  text.remove_prefix(1);
  return first;
}

// After a backslash. One at the end of a line joins the next line on, without its indentation.
void takeEscape(std::string_view& text, std::string& word) {
  constexpr std::string_view kLetters = "nrtf";
  char escaped = take(text);
  if (kLineEnds.find(escaped) != kLineEnds.npos) return skipTo(text, text.find_first_not_of(kSpaces));
  size_t letter = kLetters.find(escaped);
  word += letter != kLetters.npos ? "\n\r\t\f"[letter] : escaped;
}

// In a file, the end of the line closes a quotation too.
void takeQuotedInFile(std::string_view& text, char quote, std::string& word) {
  while (!text.empty() && kLineEnds.find(text.front()) == kLineEnds.npos) {
    char next = take(text);
    if (next == quote) return;
    if (next == '\\' && !text.empty()) {
      takeEscape(text, word);
    } else {
      word.push_back(next);
    }
  }
}

template <typename TakeQuoted>
std::vector<std::string> split(std::string_view text, bool hasComments, TakeQuoted takeQuoted) {
  std::vector<std::string> words;
  while (skipTo(text, text.find_first_not_of(kSpaces)), !text.empty()) {
    if (hasComments && text.front() == '#') {
      skipTo(text, text.find_first_of(kLineEnds));
      continue;
    }
    std::string& word = words.emplace_back();
    while (!text.empty() && kSpaces.find(text.front()) == kSpaces.npos && !(hasComments && text.front() == '#')) {
      char next = take(text);
      next == '"' || next == '\'' ? takeQuoted(text, next, word) : word.push_back(next);
    }
  }
  return words;
}

}  // namespace

std::vector<std::string> readArgumentFile(const std::string& path) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::string content = readFile(path);
  if (content.find('\0') != std::string::npos) failUsage("@{} is not text in UTF-8; save it that way", path);
  size_t start = content.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  return split(std::string_view(content).substr(start), /*hasComments=*/true, takeQuotedInFile);
}

std::vector<std::string> splitVariable(std::string_view name, std::string_view text) {
  return split(text, /*hasComments=*/false, [&](std::string_view& rest, char quote, std::string& word) {
    size_t end = rest.find(quote);
    if (end == rest.npos) failUsage("{} has a {} that is never closed", name, quote);
    word += rest.substr(0, end);
    rest.remove_prefix(end + 1);
  });
}

}  // namespace ferry::tools
