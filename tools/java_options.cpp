#include "tools/java_options.h"

#include <cctype>
#include <charconv>

#include "gc/base/address.h"
#include "tools/failure.h"

namespace ferry::tools {

const std::string_view kJavaOptionsHelp = R"(Options as in java:
  -jar                        The program is a jar, whose manifest names the main class
  -Dname=value                Set a system property
  -XmxSIZE, -XmsSIZE          The largest and the first size of the heap, as in -Xmx512m
  -XssSIZE                    The size of each thread's stack
  -ea[:NAME], -da[:NAME]      Enable or disable assertions: everywhere, in a class, or in a package (NAME...)
  -esa, -dsa                  The same for the JDK's own classes
  -Xverify:none, -noverify    Check only that bytecode keeps references and primitives apart
)";

namespace {

struct SizeRange {
  size_t smallest;
  size_t largest;
  std::string_view inWords;
};

constexpr size_t kTiB = 1024 * kGiB;
constexpr SizeRange kMaximumHeap{2 * kMiB, 4 * kTiB, "from 2m to 4t"};
constexpr SizeRange kInitialHeap{0, 4 * kTiB, "at most 4t"};
constexpr SizeRange kStack{136 * kKiB, kGiB, "from 136k to 1g"};

size_t parseSize(const std::string& word, const SizeRange& range) {
  constexpr std::string_view kUnits = "kmgt";
  std::string_view option = std::string_view(word).substr(0, std::size("-Xmx") - 1);
  const char* end = word.data() + word.size();
  size_t count = 0;
  auto [rest, error] = std::from_chars(word.data() + option.size(), end, count);
  size_t unit = rest + 1 == end ? kUnits.find(std::tolower(static_cast<unsigned char>(*rest))) : kUnits.npos;
  size_t shift = unit == kUnits.npos ? 0 : 10 * (unit + 1);
  bool wellFormed = error == std::errc() && (rest == end || shift != 0);
  if (!wellFormed || count > range.largest >> shift || count << shift < range.smallest) {
    failUsage("{}: the size must be a whole number with k, m or g, {}, as in {}512m", word, range.inWords, option);
  }
  return count << shift;
}

void setProperty(const std::string& word, vm::Options& options) {
  size_t equals = word.find('=');
  std::string name = word.substr(0, equals).substr(2);
  if (name.empty()) failUsage("{}: a property needs a name, as in -Dname=value", word);
  std::erase_if(options.properties, [&](const auto& property) { return property.first == name; });
  options.properties.emplace_back(name, equals == std::string::npos ? "" : word.substr(equals + 1));
}

bool applyAssertionOption(const std::string& word, vm::Options& options) {
  size_t colon = word.find(':');
  std::string option = word.substr(0, colon);
  bool enable = word.starts_with("-e");
  if (word == "-esa" || word == "-dsa" || word == "-enablesystemassertions" || word == "-disablesystemassertions") {
    options.systemAssertions = enable;
  } else if (option == "-ea" || option == "-da" || option == "-enableassertions" || option == "-disableassertions") {
    options.assertions.push_back({enable, colon == std::string::npos ? "" : word.substr(colon + 1)});
  } else {
    return false;
  }
  return true;
}

}  // namespace

void applyJavaOption(const std::string& word, RunCommand& command) {
  vm::Options& options = command.options;
  if (word == "-jar") {
    command.target.isJar = true;
  } else if (word.starts_with("-D")) {
    setProperty(word, options);
  } else if (word.starts_with("-Xmx")) {
    options.maximumHeapBytes = parseSize(word, kMaximumHeap);
  } else if (word.starts_with("-Xms")) {
    options.initialHeapBytes = parseSize(word, kInitialHeap);
  } else if (word.starts_with("-Xss")) {
    options.stackBytes = parseSize(word, kStack);
  } else if (word == "-noverify" || word == "-Xverify:none") {
    options.verifiesClasses = false;
  } else if (word == "-verify" || word == "-Xverify" || word == "-Xverify:remote" || word == "-Xverify:all") {
    options.verifiesClasses = true;
  } else if (!applyAssertionOption(word, options)) {
    failUsage("unknown option {}; `vm run --help` lists the options", word);
  }
}

}  // namespace ferry::tools
