#include "tools/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>

#include "gc/plan/plan.h"
#include "tools/failure.h"
#include "tools/java_options.h"

namespace ferry::tools {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view kOverview = R"(Ferry, a Java virtual machine

Usage: vm COMMAND [options] ...

Commands:
  run        Run a Java program: a class, a jar or a source file
  cluster    Run a threaded Java program on several nodes that share one heap
  calibrate  Measure a method's compiled speed, and print a platform profile with it
  classpath  Print the path of ferry.jar, for javac and for other JVMs
  ctl        Look at and steer running VMs: their methods' implementations and requirements
  disasm     List the bytecode of a class, a jar or a source file
  kernel     Make, import, build, list or synthesise hardware kernels
  manager    Share the slots and memory of FPGAs among VMs
  report     Make an HTML report of an exploration, or of a run's stats and trace
  verify     Check the bytecode of jars, folders or class files without running it

`vm COMMAND --help` describes a command, and `vm --version` prints the version.
)";

constexpr const char* kHardwareGroup = "The emulated FPGA";
constexpr std::string_view kDefaultPlatform = "stratix-pci";
constexpr std::string_view kPrograms = "(MainClass | -jar app.jar | -m MODULE[/CLASS] | Main.java | Main.class)";

// The options of one command, which end at its first operand.
class Parser {
 public:
  Parser(const std::string& name, const std::string& operands, const std::string& description, Target& target)
      : app_(description, "vm " + name) {
    app_.option_defaults()->take_last();
    usage_ = fmt::format("Usage: vm {} [options] {}", name, operands);
    app_.add_option_function<std::string>(
            "--class-path", [&target](const std::string& path) { target.classPath = path; },
            "Also -cp. Folders, jars and dir/*, between colons; default: CLASSPATH, else .")
        ->option_text("PATH");
    app_.add_option("--jdk", target.jdk, "The JDK 17 to use; default: JAVA_HOME if it is one")->option_text("DIR");
  }

  CLI::App& app() { return app_; }

  // Returns the words from the first operand on, or nothing if help is wanted. CLI11 sees only options with two
  // dashes, since it would read -cp as -c -p; `applyOther` gets the rest.
  template <typename Apply>
  std::optional<Words> parse(std::span<const std::string> words, Apply applyOther) {
    WordStream stream(words);
    Words ordinary;
    while (stream.peek() != nullptr && stream.peek()->starts_with('-')) {
      std::string word = stream.take();
      if (word == "--") break;
      if (isHelp(word)) return std::nullopt;
      isOrdinary(word) ? takeOrdinaryOption(word, stream, ordinary) : applyOther(word);
    }
    applyOrdinary(std::move(ordinary));
    return stream.takeRest();
  }

  // The same for a command that runs a program, and so takes java's options and reads its variables.
  std::optional<Words> parseAsJava(std::span<const std::string> words, RunCommand& command) {
    Words ordinary;
    auto takeOptions = [&](WordStream& stream) {
      while (!command.target.isModule && stream.peek() != nullptr && stream.peek()->starts_with('-')) {
        std::string word = stream.take();
        if (word == "--") break;
        if (isHelp(word)) return false;
        if (applyJavaOption(word, stream, command)) continue;
        if (!isOrdinary(word)) failUsage("unknown option {}; `{} --help` lists the options", word, app_.get_name());
        takeOrdinaryOption(word, stream, ordinary);
      }
      return true;
    };
    for (const OptionVariable& variable : readOptionVariables()) {
      WordStream stream(variable.words);
      if (!takeOptions(stream) || stream.peek() != nullptr || command.target.isJar || command.target.isModule) {
        failUsage("{} may hold only options, and none that names the program or asks for help", variable.name);
      }
      command.notices.push_back(variable.notice);
      std::ranges::copy(stream.taken(), std::back_inserter(expanded_));
    }
    WordStream stream(words);
    if (!takeOptions(stream)) return std::nullopt;
    applyOrdinary(std::move(ordinary));
    Words operands = stream.takeRest();
    std::ranges::copy(stream.taken(), std::back_inserter(expanded_));
    return operands;
  }

  // Words that mean the same without the variables and the @files, which another host may lack.
  const Words& expanded() const { return expanded_; }

  std::string help() const {
    CLI::Formatter formatter;
    return fmt::format("{}\n\n{}\n{}", app_.get_description(), usage_,
                       formatter.make_groups(&app_, CLI::AppFormatMode::Normal));
  }

 private:
  static bool isHelp(const std::string& word) { return word == "-h" || word == "-help" || word == "--help"; }

  static bool isOrdinary(const std::string& word) {
    return word.starts_with("--") || word == "-cp" || word == "-classpath" || word == "-n";
  }

  void applyOrdinary(Words ordinary) {
    try {
      std::ranges::reverse(ordinary);  // As CLI11 wants them.
      app_.parse(ordinary);
    } catch (const CLI::ParseError& error) {
      failUsage("{}", error.what());
    }
  }

  void takeOrdinaryOption(const std::string& word, WordStream& rest, Words& ordinary) const {
    size_t equals = word.find('=');
    std::string name = word.starts_with("--") ? word.substr(0, equals) : word == "-n" ? word : "--class-path";
    const CLI::Option* option = app_.get_option_no_throw(name);
    if (option == nullptr) failUsage("unknown option {}; `{} --help` lists the options", name, app_.get_name());
    ordinary.push_back(name);
    if (option->get_items_expected_max() == 0) {
      if (equals != std::string::npos) failUsage("{} takes no value", name);
      return;
    }
    if (equals == std::string::npos && rest.peek() == nullptr) failUsage("{} needs a value", word);
    ordinary.push_back(equals == std::string::npos ? rest.take() : word.substr(equals + 1));
    // An empty class path means the working directory.
    if (ordinary.back().empty() && name != "--class-path") failUsage("{} needs a value", name);
  }

  CLI::App app_;
  std::string usage_;
  Words expanded_{"--disable-@files"};
};

std::string alternatives(std::span<const std::string_view> names) {
  std::string text;
  for (std::string_view name : names) text.append(text.empty() ? "" : "|").append(name);
  return text;
}

// Calls `choose` with the index of each name that the user gives.
CLI::Option* addChoice(CLI::App& app, const std::string& option, std::span<const std::string_view> names,
                       const std::function<void(size_t)>& choose, const std::string& description) {
  auto lookUp = [=](const std::string& name) {
    auto found = std::ranges::find(names, name);
    if (found == names.end()) failUsage("{} does not know `{}`; it takes {}", option, name, alternatives(names));
    choose(found - names.begin());
  };
  return app.add_option(option, description)->each(lookUp)->option_text(alternatives(names));
}

void addPattern(CLI::App& app, const std::string& option, vm::Pattern& pattern, const std::string& description) {
  auto assign = [&pattern](const std::string& text) { pattern = vm::Pattern(text); };
  app.add_option_function<std::string>(option, assign, description)->join(',')->option_text("PATTERN");
}

void addExecutionOptions(CLI::App& app, vm::Options& options) {
  static constexpr std::string_view kModeNames[] = {"background", "blocking", "quick", "off"};
  static constexpr vm::JitMode kModes[] = {vm::JitMode::Background, vm::JitMode::Blocking, vm::JitMode::Quick,
                                           vm::JitMode::Off};
  app.option_defaults()->group("Compiling and collecting");
  addChoice(
      app, "--jit", kModeNames, [&](size_t index) { options.jitMode = kModes[index]; },
      "With blocking, a thread waits for its compilation; quick also leaves out LLVM; default: background");
  addPattern(app, "--jit-force", options.jitForce, "Compile matching methods at their first call, with nothing pruned");
  addPattern(app, "--jit-print", options.jitPrint, "List the compiled code of matching methods");
  app.add_flag("--perf-map", options.writesPerfMap, "Name compiled methods for Linux's perf");
  addChoice(
      app, "--gc", gc::planNames(), [&](size_t index) { options.plan = gc::planNames()[index]; },
      "The collector; default: generational, or with an FPGA dual-semispace");
  app.add_option("--gc-stress", options.gcStress, "From main on, collect and check the heap every N allocations")
      ->check(CLI::Range(1, INT32_MAX))
      ->option_text("N");
  app.add_option_function<uint64_t>(
         "--guard-stress", [&](uint64_t seed) { options.guardStressSeed = seed; },
         "Test the access guards by revoking objects at random")
      ->option_text("SEED");
}

// A stock JVM has no such option, so the number of slots is a property.
void addSlotsOption(CLI::App& app, vm::Options& options) {
  app.option_defaults()->group("Channels");
  app.add_option_function<unsigned>(
         "--slots", [&](unsigned slots) { options.properties.emplace_back("ferry.slots", std::to_string(slots)); },
         "How many services a node runs at a time; default: 8")
      ->check(CLI::Range(1, INT32_MAX))
      ->option_text("N");
}

void addChannelOptions(CLI::App& app, ClusterCommand& command) {
  static constexpr std::string_view kSchemes[] = {"distributed", "central", "explicit"};
  static constexpr std::string_view kSwitch[] = {"on", "off"};
  dsm::channels::Config& channels = command.cluster.channels;
  addSlotsOption(app, command.run.options);
  addChoice(
      app, "--translation", kSchemes,
      [&](size_t index) { channels.scheme = static_cast<dsm::channels::Scheme>(index); },
      "Who translates an address: the node that issued it, node 0, or a name server; default: distributed");
  addChoice(
      app, "--translation-cache", kSwitch, [&](size_t index) { channels.caches = index == 0; },
      "Whether a node remembers translations; default: on");
}

void addReportingOptions(CLI::App& app, RunCommand& command) {
  app.option_defaults()->group("Watching a run");
  addChoice(
      app, "--trace", vm::kTopicNames, [&](size_t index) { command.trace.topics.add(static_cast<vm::Topic>(index)); },
      "Print a line for each event of these topics, given between commas")
      ->delimiter(',')
      ->take_all();
  addPattern(app, "--trace-filter", command.trace.filter, "Leave out events about classes that do not match");
  app.add_option("--trace-file", command.trace.file, "Record events for Perfetto; without --trace, of every topic")
      ->option_text("FILE");
  app.add_flag("--stats", command.stats.printSummary, "Print totals at the end");
  app.add_option("--stats-file", command.stats.file, "Write the totals as JSON")->option_text("FILE");
  app.add_flag("--count", command.options.count, "Add counts of bytecodes and heap accesses to the totals");
}

void addPlatformOption(CLI::App& app, hwbridge::Settings& hardware, const std::string& description) {
  app.add_option("--platform", hardware.platform, description)->option_text("stratix-pci|xd1|htx|u250|FILE");
}

void addHardwareOptions(CLI::App& app, hwbridge::Settings& hardware) {
  static constexpr std::string_view kPlacementNames[] = {"hints", "held", "cost"};
  auto addList = [&](const std::string& option, Words& values, const std::string& form,
                     const std::string& description) {
    auto add = [&values](const std::string& value) { values.push_back(value); };
    app.add_option(option, description)->each(add)->take_all()->option_text(form);
  };
  app.option_defaults()->group(kHardwareGroup);
  addPlatformOption(app, hardware, "Attach an FPGA and the modelled clock; the options below imply stratix-pci");
  addList("--platform-set", hardware.platformChanges, "KEY=NUMBER",
          "Change a figure of the profile, as link.latency_us=5");
  addList("--map", hardware.mappings, "Class.method=KERNEL",
          "Run a method on a kernel from `vm kernel list`, or on the best one with `auto`");
  app.add_option("--requirements", hardware.requirementsFile, "The accuracy and speed that methods need")
      ->option_text("FILE");
  app.add_option("--manager", hardware.manager, "The `vm manager` to get slots from; default: yours, if it runs")
      ->option_text("SOCKET|none");
  addChoice(
      app, "--placement", kPlacementNames,
      [&](size_t index) { hardware.placement = static_cast<hwbridge::Placement>(index); },
      "What decides where an object lives; default: hints");
  addList("--prefer", hardware.preferences, "Class.method:ARG|Class.field",
          "Keep that argument or static, and all that it reaches, in FPGA memory");
  app.add_option("--kernel-path", hardware.kernelPath, "Folders of more kernels, between colons")
      ->join(':')
      ->option_text("DIRS");
  app.add_flag("--verify-kernels", hardware.verifiesKernels, "Check each call of a kernel against the Java body");
  app.add_option("--waves", hardware.wavesFile, "Record the waveforms of RTL kernels, as VCD")->option_text("FILE");
}

// An FPGA and the collector that uses its memory each bring the other, unless that is named.
void settleHardware(const CLI::App& app, RunCommand& command) {
  hwbridge::Settings& hardware = command.hardware;
  auto isGiven = [](const CLI::Option* option) { return option->get_group() == kHardwareGroup && !option->empty(); };
  if (app.get_options(isGiven).empty() && command.options.plan != "dual-semispace") return;
  if (hardware.platform.empty()) hardware.platform = kDefaultPlatform;
  if (app.count("--gc") == 0) command.options.plan = "dual-semispace";
  for (const std::string& mapping : hardware.mappings) {
    size_t equals = mapping.find('=');
    if (equals == std::string::npos || equals + 1 == mapping.size() || mapping.find('.') > equals) {
      failUsage("--map takes Class.method=KERNEL, not `{}`", mapping);
    }
  }
  if (!hardware.preferences.empty() && hardware.placement != hwbridge::Placement::Hints) {
    failUsage("--prefer gives a hint, which only --placement=hints follows; drop one of them");
  }
}

void checkConsistency(const RunCommand& command) {
  const vm::Options& options = command.options;
  if (options.maximumHeapBytes != 0 && options.initialHeapBytes > options.maximumHeapBytes) {
    failUsage("-Xms is larger than -Xmx; the heap cannot start above its limit");
  }
  if (options.jitMode == vm::JitMode::Off && !(options.jitForce.empty() && options.jitPrint.empty())) {
    failUsage("--jit-force and --jit-print need the JIT; drop --jit=off");
  }
  if (!command.trace.filter.empty() && command.trace.topics.empty() && command.trace.file.empty()) {
    failUsage("--trace-filter has nothing to filter; add --trace or --trace-file");
  }
  if (!command.trace.file.empty() && command.trace.file == command.stats.file) {
    failUsage("--trace-file and --stats-file name the same file; give each its own");
  }
}

Target withName(Target target, const std::string& name) {
  target.name = name;
  target.isJar |= !target.isModule && name.ends_with(".jar");
  return target;
}

void takeProgram(const Words& operands, std::string_view commandName, RunCommand& command) {
  if (command.version.isAll) return;
  if (operands.empty() || operands.front().empty()) {
    failUsage("no program to run; name one: vm {} {}", commandName, kPrograms);
  }
  checkConsistency(command);
  command.target = withName(command.target, operands.front());
  command.arguments.assign(operands.begin() + 1, operands.end());
}

Command parseRun(std::span<const std::string> words) {
  RunCommand command;
  Parser parser("run", fmt::format("{} [args...]", kPrograms),
                "Runs a Java program. All that follows the program belongs to it.", command.target);
  addExecutionOptions(parser.app(), command.options);
  addHardwareOptions(parser.app(), command.hardware);
  addSlotsOption(parser.app(), command.options);
  addReportingOptions(parser.app(), command);
  auto operands = parser.parseAsJava(words, command);
  if (!operands) {
    return PrintCommand{fmt::format("{}\n{}\nA PATTERN is a list such as 'Align.score,java.util.*'.\n", parser.help(),
                                    kJavaOptionsHelp)};
  }
  takeProgram(*operands, "run", command);
  settleHardware(parser.app(), command);
  return command;
}

void addClusterOptions(CLI::App& app, ClusterCommand& command) {
  static constexpr std::string_view kDirectories[] = {"home", "master"};
  static constexpr std::string_view kPlacements[] = {"round-robin", "least-loaded"};
  dsm::Settings& cluster = command.cluster;
  app.option_defaults()->group("Sharing the heap");
  addChoice(
      app, "--protocol", dsm::kProtocolNames,
      [&](size_t index) { cluster.protocol = static_cast<dsm::Protocol>(index); },
      "Lazy or eager, invalidate or update, or chosen for each object; default: adaptive");
  addChoice(
      app, "--directory", kDirectories,
      [&](size_t index) { cluster.directory = static_cast<dsm::DirectoryKind>(index); },
      "Who tracks an object's owner: the node that shared it, or node 0; default: home");
  addChoice(
      app, "--thread-placement", kPlacements,
      [&](size_t index) { cluster.placement = static_cast<dsm::ThreadPlacement>(index); },
      "Where a new thread starts; default: round-robin");
  app.add_flag("--paper", cluster.followsPaper, "As in DISK: a master directory, whole objects, no read-ahead");
  app.add_flag("--census", command.run.options.census, "Interpret, and add all objects and locks to the totals");

  dsm::LaunchOptions& launch = cluster.launch;
  app.option_defaults()->group("Starting the nodes");
  app.add_option("-n,--nodes", launch.nodes, "How many; mpirun, srun or --hosts may say instead")
      ->check(CLI::Range(1, int{dsm::kMaxNodes}))
      ->option_text("NODES");
  app.add_flag("--pin", launch.pin, "Give each node its own share of its machine's cores");
  app.add_option("--hosts", launch.hostFile, "Start them through ssh, on the hosts of an Open MPI host file")
      ->option_text("FILE");
  app.add_flag("--check", launch.check, "Only test the hosts, and name each one's problem");
  app.add_option("--ssh", launch.ssh, "The command to use, with its options; default: ssh")->option_text("COMMAND");
  app.add_option("--remote-vm", launch.remoteVm, "Where vm is on the other hosts; default: where it is here")
      ->option_text("PATH");
  app.add_option("--interface", launch.interface, "Where to listen: a name, or a network such as 10.1.0.0/16")
      ->option_text("NAME");
  app.add_option("--ports", launch.ports, "Which ports to listen on; default: any")->option_text("FIRST-LAST");
  app.add_option_function<unsigned>(
         "--timeout", [&](unsigned seconds) { launch.timeout = std::chrono::seconds(seconds); },
         "How long a node may be silent; default: 10")
      ->check(CLI::Range(1, 86400))
      ->option_text("SECONDS");
}

void settleCluster(const CLI::App& app, ClusterCommand& command) {
  vm::Options& options = command.run.options;
  if (command.cluster.followsPaper && app.count("--directory") != 0 &&
      command.cluster.directory == dsm::DirectoryKind::Home) {
    failUsage("--paper uses the master directory; drop it or --directory=home");
  }
  if (options.guardStressSeed)
    failUsage("--guard-stress takes the place of the cluster's own guard; use it with `vm run`");
  if (options.census) options.jitMode = vm::JitMode::Off;
  for (const auto& [key, value] : options.properties) {
    unsigned& slots = command.cluster.channels.slots;
    if (key == "ferry.slots" && (!CLI::detail::lexical_cast(value, slots) || slots == 0)) {
      failUsage("-Dferry.slots takes a number from 1 up, not `{}`", value);
    }
  }
  command.cluster.trace = command.run.trace;
  command.cluster.gathersStatistics = command.run.stats.printSummary || !command.run.stats.file.empty();
}

Command parseCluster(const Words& words) {
  ClusterCommand command;
  RunCommand& run = command.run;
  Parser parser("cluster", fmt::format("-n NODES {} [args...]", kPrograms),
                "Runs a Java program with its threads spread over several processes, which share one heap.",
                run.target);
  addClusterOptions(parser.app(), command);
  addExecutionOptions(parser.app(), run.options);
  addHardwareOptions(parser.app(), run.hardware);
  addChannelOptions(parser.app(), command);
  addReportingOptions(parser.app(), run);
  auto operands = parser.parseAsJava(std::span(words).subspan(1), run);
  command.cluster.launch.arguments = parser.expanded();
  command.cluster.launch.arguments.insert(command.cluster.launch.arguments.begin(), words.front());
  if (!operands) return PrintCommand{fmt::format("{}\n{}", parser.help(), kJavaOptionsHelp)};
  if (!command.cluster.launch.check) takeProgram(*operands, "cluster -n NODES", run);
  settleHardware(parser.app(), run);
  settleCluster(parser.app(), command);
  return command;
}

Command parseCalibrate(std::span<const std::string> words) {
  CalibrateCommand command;
  RunCommand& run = command.run;
  run.hardware.platform = kDefaultPlatform;
  Parser parser("calibrate", fmt::format("--method Class.method {} [args...]", kPrograms),
                "Runs a program twice, and prints a profile whose host is as fast on the method as this machine is.",
                run.target);
  parser.app().add_option("--method", command.method, "The method to time")->option_text("Class.method")->required();
  addPlatformOption(parser.app(), run.hardware, "The profile that gives all other figures; default: stratix-pci");
  auto operands = parser.parseAsJava(words, run);
  if (!operands) return PrintCommand{parser.help()};
  takeProgram(*operands, "calibrate", run);
  return command;
}

Command parseClassPath(std::span<const std::string> words) {
  if (words.empty()) return ClassPathCommand{};
  if (words[0] != "--help" && words[0] != "-h") failUsage("`vm classpath` takes no arguments");
  return PrintCommand{"Prints the path of ferry.jar, which holds the package `ferry`.\n\nUsage: vm classpath\n"};
}

Command parseDisassemble(std::span<const std::string> words) {
  const std::string targets = "(ClassName | app.jar | File.java | File.class)";
  Target target;
  Parser parser("disasm", targets, "Lists bytecode. A class is sought in the JDK, then on the class path.", target);
  auto operands = parser.parse(words, [&](const std::string& word) {
    if (word != "-jar") failUsage("unknown option {}; `vm disasm --help` lists the options", word);
    target.isJar = true;
  });
  if (!operands) return PrintCommand{parser.help()};
  if (operands->size() != 1) failUsage("one operand is required, after the options: vm disasm {}", targets);
  return DisassembleCommand{withName(target, operands->front())};
}

Command parseVerify(std::span<const std::string> words) {
  const std::string targets = "(app.jar | FOLDER | File.class)...";
  VerifyCommand command;
  Parser parser("verify", targets, "Verifies every class. Only -cp, not CLASSPATH, supplies others that they need.",
                command.target);
  auto operands = parser.parse(words, [&](const std::string& word) {
    failUsage("unknown option {}; `vm verify --help` lists the options", word);
  });
  if (!operands) return PrintCommand{parser.help()};
  if (operands->empty()) failUsage("nothing to verify; name it after the options: vm verify {}", targets);
  command.operands = *operands;
  return command;
}

}  // namespace

Command parseCommandLine(const std::vector<std::string>& words) {
  if (words.empty()) failUsage("no command given; try `vm run Main.java` or `vm --help`");
  const std::string& name = words.front();
  if (name == "run") return parseRun(std::span(words).subspan(1));
  if (name == "cluster") return parseCluster(words);
  if (name == "calibrate") return parseCalibrate(std::span(words).subspan(1));
  if (name == "classpath") return parseClassPath(std::span(words).subspan(1));
  if (name == "disasm") return parseDisassemble(std::span(words).subspan(1));
  if (name == "report") return ReportCommand{{words.begin() + 1, words.end()}};
  if (name == "verify") return parseVerify(std::span(words).subspan(1));
  if (name == "ctl" || name == "manager") return ControlCommand{name == "manager", {words.begin() + 1, words.end()}};
  if (name == "kernel") return KernelCommand{{words.begin() + 1, words.end()}};
  if (name == "--help" || name == "-h" || name == "help") return PrintCommand{std::string(kOverview)};
  if (name == "--version" || name == "-version") return PrintCommand{"Ferry " FERRY_VERSION "\n"};
  failUsage("unknown command {}; try `vm run Main.java`, or `vm --help` for the commands", name);
}

}  // namespace ferry::tools
