#include "tools/cli/options/java_options.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "gc/base/address.h"
#include "tools/cli/support/failure.h"

namespace ferry::tools {

const std::string_view kJavaOptionsHelp = R"(Options as in java:
  -jar                        The program is a jar, whose manifest names the main class
  -Dname=value                Set a system property
  -XmxSIZE, -XmsSIZE          The largest and the first size of the heap, as in -Xmx512m
  -XssSIZE                    The size of each thread's stack
  -ea[:NAME], -da[:NAME]      Enable or disable assertions: everywhere, in a class, or in a package (NAME...)
  -esa, -dsa                  The same for the JDK's own classes
  -Xverify:none, -noverify    Check only that bytecode keeps references and primitives apart
  -p, --module-path PATH      Where modules are; -m, --module names the one to run
  --add-opens, --add-exports, --add-reads, --add-modules, --limit-modules, --patch-module
  -verbose:gc, -verbose:class The same as --trace=gc and --trace=class
  -Xint                       The same as --jit=off
  -version, -showversion      Print the version of Java, and stop or go on
  -XX:ReservedCodeCacheSize=N The most memory for compiled code
  -XX:-MaxFDLimit             Leave the limit on open files as it is, and do not raise it to the hard limit
  -XX:...                     The others are ignored, with one warning
  @FILE                       Read more of the command line from a file
JAVA_TOOL_OPTIONS and JDK_JAVA_OPTIONS may hold options too.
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
constexpr SizeRange kCodeCache{64 * kKiB, 2 * kGiB, "from 64k to 2g"};
constexpr SizeRange kStack{136 * kKiB, kGiB, "from 136k to 1g"};

size_t parseSize(const std::string& word, const SizeRange& range) {
  constexpr std::string_view kUnits = "kmgt";
  std::string_view option =
      std::string_view(word).substr(0, word.starts_with("-XX:") ? word.find('=') + 1 : std::size("-Xmx") - 1);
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

struct Refusal {
  std::string_view prefix;
  std::string_view feature;
};

constexpr Refusal kRefusals[] = {
    {"-agentlib:jdwp", "debuggers"},
    {"-Xrunjdwp", "debuggers"},
    {"-Xdebug", "debuggers"},
    {"-agentlib", "JVMTI agents"},
    {"-agentpath", "JVMTI agents"},
    {"-Xrun", "JVMTI agents"},
    {"-javaagent", "Java agents"},
    {"-XX:StartFlightRecording", "the flight recorder"},
    {"-Xbootclasspath", "changes to the JDK's classes"},
    {"--upgrade-module-path", "changes to the JDK's classes"},
    {"--enable-preview", "preview features"},
    {"-splash", "splash screens"},
};

// None of these changes what a correct program does.
constexpr std::string_view kIgnoredPrefixes[] = {
    "-XX:",        "-Xmn",   "-Xshare", "-Xlog",    "-Xcheck:jni",  "-Xbatch",         "-Xcomp",
    "-Xnoclassgc", "-Xdiag", "-Xrs",    "-Xfuture", "-verbose:jni", "-verbose:module", "--illegal-access"};

// The library reads these options as properties. One that may be repeated has a number after its dot.
struct ModuleOption {
  std::string_view name;
  std::string_view property;
  std::string_view form;
};

constexpr ModuleOption kModuleOptions[] = {
    {"-p", "jdk.module.path", "PATH"},
    {"--module-path", "jdk.module.path", "PATH"},
    {"--limit-modules", "jdk.module.limitmods", "MODULE,..."},
    {"--add-modules", "jdk.module.addmods.", "MODULE,..."},
    {"--enable-native-access", "jdk.module.enable.native.access.", "MODULE,..."},
    {"--add-reads", "jdk.module.addreads.", "MODULE=OTHER"},
    {"--add-exports", "jdk.module.addexports.", "MODULE/PACKAGE=OTHER"},
    {"--add-opens", "jdk.module.addopens.", "MODULE/PACKAGE=OTHER"},
    {"--patch-module", "jdk.module.patch.", "MODULE=PATH"},
};

void setModuleProperty(std::string_view name, const std::string& value, vm::Options& options) {
  std::string property(name);
  if (property.ends_with('.')) {
    auto isEarlier = [&](const auto& other) { return other.first.starts_with(name); };
    property += std::to_string(std::ranges::count_if(options.properties, isEarlier));
  }
  setProperty(fmt::format("-D{}={}", property, value), options);
}

bool applyModuleOption(const std::string& word, WordStream& rest, vm::Options& options) {
  size_t equals = word.starts_with("--") ? word.find('=') : std::string::npos;
  const ModuleOption* option = std::ranges::find(kModuleOptions, word.substr(0, equals), &ModuleOption::name);
  if (option == std::end(kModuleOptions)) return false;
  std::string value = equals != std::string::npos ? word.substr(equals + 1) : rest.peek() != nullptr ? rest.take() : "";
  auto lacks = [&](char mark) {
    return option->form.find(mark) != std::string::npos && value.find(mark) == std::string::npos;
  };
  if (value.empty() || lacks('=') || lacks('/')) failUsage("{} takes {}", option->name, option->form);
  if (option->name == "--patch-module" && (value.starts_with("java.") || value.starts_with("jdk."))) {
    failUsage("--patch-module {}: Ferry does not support changes to the JDK's classes", value);
  }
  setModuleProperty(option->property, value, options);
  options.javaArguments.push_back(fmt::format("{}={}", option->name == "-p" ? "--module-path" : option->name, value));
  return true;
}

// Those that say what to run, and are no concern of the VM.
bool applyLauncherOption(const std::string& word, WordStream& rest, RunCommand& command) {
  if (word == "-jar") {
    command.target.isJar = true;
  } else if (word == "-m" || word == "--module") {
    command.target.isModule = true;
  } else if (word.starts_with("--module=")) {
    command.target.isModule = true;
    rest.splitLast("--module", word.substr(word.find('=') + 1));
  } else if (word == "-version" || word == "--version" || word == "-showversion" || word == "--show-version") {
    command.version = {true, word.find("show") == std::string::npos, word.starts_with("--")};
  } else if (word == "--disable-@files") {
    rest.stopReadingFiles();
  } else {
    return word == "-server" || word == "-client";
  }
  return true;
}

bool applyVmOption(const std::string& word, RunCommand& command) {
  vm::Options& options = command.options;
  if (word.starts_with("-D")) {
    setProperty(word, options);
    if (word.starts_with("-Dcom.sun.management"))
      setModuleProperty("jdk.module.addmods.", "jdk.management.agent", options);
  } else if (word.starts_with("-Xmx")) {
    options.maximumHeapBytes = parseSize(word, kMaximumHeap);
  } else if (word.starts_with("-Xms")) {
    options.initialHeapBytes = parseSize(word, kInitialHeap);
  } else if (word.starts_with("-Xss")) {
    options.stackBytes = parseSize(word, kStack);
  } else if (word.starts_with("-XX:ReservedCodeCacheSize=")) {
    options.codeCacheBytes = parseSize(word, kCodeCache);
  } else if (word == "-Xint" || word == "-Xmixed") {
    options.jitMode = word == "-Xint" ? vm::JitMode::Off : vm::JitMode::Background;
  } else if (word == "-noverify" || word == "-Xverify:none") {
    options.verifiesClasses = false;
  } else if (word == "-verify" || word == "-Xverify" || word == "-Xverify:remote" || word == "-Xverify:all") {
    options.verifiesClasses = true;
  } else if (word == "-XX:+MaxFDLimit" || word == "-XX:-MaxFDLimit") {
    command.raisesOpenFileLimit = word == "-XX:+MaxFDLimit";
  } else if (word == "-verbose:gc" || word == "-Xlog:gc") {
    command.trace.topics.add(vm::Topic::Gc);
  } else if (word == "-verbose" || word == "-verbose:class") {
    command.trace.topics.add(vm::Topic::Class);
  } else if (std::ranges::any_of(kIgnoredPrefixes, [&](std::string_view prefix) { return word.starts_with(prefix); })) {
    command.ignoredOptions.push_back(word);
  } else {
    return applyAssertionOption(word, options);
  }
  return true;
}

}  // namespace

bool applyJavaOption(const std::string& word, WordStream& rest, RunCommand& command) {
  for (const Refusal& refusal : kRefusals) {
    if (word.starts_with(refusal.prefix))
      failUsage("{}: Ferry does not support {}; drop the option", word, refusal.feature);
  }
  if (applyLauncherOption(word, rest, command) || applyModuleOption(word, rest, command.options)) return true;
  if (!applyVmOption(word, command)) return false;
  command.options.javaArguments.push_back(word);
  return true;
}

}  // namespace ferry::tools
