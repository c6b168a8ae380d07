#include "tools/cli/program/source_outline.h"

#include <algorithm>
#include <cctype>

namespace ferry::tools {
namespace {

bool isWordCharacter(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '$' || c >= 0x80; }

// Yields the words and punctuation that lie outside every comment, literal, parenthesis and brace.
class TopLevelTokens {
 public:
  explicit TopLevelTokens(std::string_view source) : rest_(source) {}

  // Empty at the end.
  std::string_view next() {
    while (!rest_.empty()) {
      if (skipCommentOrLiteral()) continue;
      size_t wordLength = std::ranges::find_if_not(rest_, isWordCharacter) - rest_.begin();
      std::string_view token = take(std::max<size_t>(wordLength, 1));
      if (token == "{" || token == "(") {
        ++depth_;
      } else if (token == "}" || token == ")") {
        --depth_;
      } else if (depth_ == 0 && std::isspace(static_cast<unsigned char>(token[0])) == 0) {
        return token;
      }
    }
    return {};
  }

 private:
  std::string_view take(size_t length) {
    std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool skipCommentOrLiteral() {
    if (rest_.starts_with("//")) {
      take(rest_.find_first_of("\r\n"));
      return true;
    }
    return skipDelimited("/*", "*/", false) || skipDelimited(R"(""")", R"(""")", true) ||
           skipDelimited("\"", "\"", true) || skipDelimited("'", "'", true);
  }

  bool skipDelimited(std::string_view opening, std::string_view closing, bool hasEscapes) {
    if (!rest_.starts_with(opening)) return false;
    take(opening.size());
    while (!rest_.empty() && !rest_.starts_with(closing)) take(hasEscapes && rest_[0] == '\\' ? 2 : 1);
    take(closing.size());
    return true;
  }

  std::string_view rest_;
  int depth_ = 0;
};

// The rest of a package or import declaration, with slashes between its words.
std::string takeQualifiedName(TopLevelTokens& tokens) {
  std::string name;
  for (std::string_view token = tokens.next(); !token.empty() && token != ";"; token = tokens.next()) {
    if (isWordCharacter(token[0])) name.append(name.empty() ? "" : "/").append(token);
  }
  return name;
}

}  // namespace

SourceOutline outlineOf(std::string_view source) {
  SourceOutline outline;
  TopLevelTokens tokens(source);
  bool isPublic = false;
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token == "package") {
      outline.package = takeQualifiedName(tokens);
    } else if (token == "import") {
      takeQualifiedName(tokens);  // `record` is a fine name for a package.
    } else if (token == "public") {
      isPublic = true;
    } else if (token == "class" || token == "interface" || token == "enum" || token == "record") {
      std::string_view name = tokens.next();
      if (name.empty() || !isWordCharacter(name[0])) continue;
      if (outline.firstType.empty()) outline.firstType = name;
      if (outline.publicType.empty() && isPublic) outline.publicType = name;
      isPublic = false;
    }
  }
  return outline;
}

}  // namespace ferry::tools
