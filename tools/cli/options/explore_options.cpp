#include "tools/cli/options/explore_options.h"

#include <set>

#include "hwbridge/manifest/profile.h"
#include "tools/cli/options/run_options.h"

namespace ferry::tools::explore {
namespace {

constexpr const char* kGeneralGroup = "Every exploration";
constexpr const char* kPlatformGroup = "The platforms, unless -n is given";
constexpr const char* kGenerationGroup = "Generating kernels, unless --map or -n is given";
constexpr const char* kMappingGroup = "With a kernel: computation, data and platform";
constexpr const char* kKernelGroup = "Finding and checking kernels";
constexpr const char* kClusterGroup = "On a cluster: nodes and protocols";
constexpr std::string_view kPlacements[] = {"host", "fpga", "held", "cost"};
constexpr double kLongestLimitSeconds = 1e7;
constexpr unsigned kMostRepeats = 100;

// The names stand between commas, and each counts once.
void addChoices(CLI::App& app, const std::string& option, std::span<const std::string_view> names, Words& chosen,
                const std::string& description) {
  auto choose = [names, &chosen](size_t index) {
    if (std::ranges::count(chosen, names[index]) == 0) chosen.emplace_back(names[index]);
  };
  addChoice(app, option, names, choose, description)->delimiter(',')->take_all();
}

void addGeneralOptions(CLI::App& app, Settings& settings) {
  static constexpr std::string_view kFormats[] = {"table", "json", "csv"};
  app.option_defaults()->group(kGeneralGroup);
  app.add_option("-o,--output", settings.folder, "The folder for the results; default: exploration")
      ->option_text("DIR");
  addChoice(
      app, "--format", kFormats, [&](size_t index) { settings.format = static_cast<Format>(index); },
      "What to print at the end; default: table");
  app.add_option("--input", settings.inputFile, "Every run's standard input; - reads it from this command's")
      ->option_text("FILE");
  app.add_option("--time-limit", settings.limitSeconds, "A longer run is ended, and counts as failed; default: 600")
      ->option_text("SECONDS");
  app.add_flag_callback(
      "--any-output", [&] { settings.comparesOutputs = false; },
      "Accept runs that print something else than the first");
}

void addMappingOptions(CLI::App& app, Settings& settings, hwbridge::Settings& hardware) {
  app.option_defaults()->group(kPlatformGroup);
  addList(app, "--platform", settings.platforms, kPlatformChoices,
          "Between commas; default: u250,kv260,cxl, or with --map only u250")
      ->delimiter(',');
  addList(app, "--platform-set", settings.platformChanges, "KEY=NUMBER", "Change a figure of each of them");

  app.option_defaults()->group(kMappingGroup);
  addList(app, "--map", settings.mappings, "Class.method=KERNEL", "Compare the method on this kernel with its Java");
  addChoices(app, "--placement", kPlacements, settings.placements,
             "Where to try the data, between commas; default: all");
  addList(app, "--prefer", settings.preferences, "Class.method:ARG|Class.field",
          "What the placement `fpga` keeps there; default: all arguments of the mapped methods");
  addList(app, "--sweep", settings.sweeps, "KEY=FROM..TO[:POINTS]|KEY=A,B,...",
          "Find the break-even of a profile's figure, or of latency, bandwidth or clock");
  app.option_defaults()->group(kKernelGroup);
  addKernelOptions(app, hardware);
}

void addGenerationOptions(CLI::App& app, Settings& settings) {
  app.option_defaults()->group(kGenerationGroup);
  CLI::Option* skip = app.add_flag_callback(
      "--no-generate", [&] { settings.generates = false; }, "Only rank the methods, and generate no kernels");
  app.add_option("--generate-limit", settings.generationSeconds, "For all runs on generated kernels; default: 120")
      ->excludes(skip)
      ->option_text("SECONDS");
}

void addClusterOptions(CLI::App& app, Settings& settings, dsm::LaunchOptions& launch) {
  app.option_defaults()->group(kClusterGroup);
  app.add_option("-n,--nodes", settings.nodes, "The numbers of nodes, between commas; one number N means 2, 4, 8 ... N")
      ->delimiter(',')
      ->take_all()
      ->check(CLI::Range(1, int{dsm::kMaxNodes}))
      ->option_text("NODES");
  addChoices(app, "--protocol", dsm::kProtocolNames, settings.protocols, "Between commas; default: all");
  addList(app, "--link", settings.links, "NAME=MICROSECONDS,MIB_PER_SECOND", "Another link to estimate for");
  app.add_option("--repeat", settings.repeats, "Make each run so often, and take the fastest; default: 1")
      ->check(CLI::Range(1U, kMostRepeats))
      ->option_text("N");
  app.option_defaults()->group(kLaunchGroup);
  addHostOptions(app, launch);
}

void refuseGroups(const CLI::App& app, const std::set<std::string>& groups, std::string_view reason) {
  for (const CLI::Option* option : app.get_options()) {
    if (groups.contains(option->get_group()) && !option->empty()) failUsage("{} {}", option->get_name(), reason);
  }
}

// One node is always measured, as the baseline.
std::vector<unsigned> nodesToTry(const std::vector<unsigned>& given) {
  std::set<unsigned> nodes(given.begin(), given.end());
  for (unsigned power = 2; given.size() == 1 && power < given[0]; power *= 2) nodes.insert(power);
  nodes.erase(1);
  if (nodes.empty()) failUsage("-n needs a number from 2 up, to compare with one node");
  return {nodes.begin(), nodes.end()};
}

void settle(const CLI::App& app, Settings& settings) {
  if (!(settings.limitSeconds > 0 && settings.limitSeconds <= kLongestLimitSeconds)) {
    failUsage("--time-limit takes seconds, above 0 and up to {}", kLongestLimitSeconds);
  }
  if (!(settings.generationSeconds >= 1 && settings.generationSeconds <= kLongestLimitSeconds)) {
    failUsage("--generate-limit takes seconds, from 1 to {}", kLongestLimitSeconds);
  }
  if (!settings.nodes.empty()) {
    refuseGroups(app, {kPlatformGroup, kGenerationGroup, kMappingGroup, kKernelGroup},
                 "does not go with -n; explore one after the other");
    settings.mode = Mode::Cluster;
    settings.nodes = nodesToTry(settings.nodes);
    if (settings.protocols.empty())
      settings.protocols.assign(std::begin(dsm::kProtocolNames), std::end(dsm::kProtocolNames));
    settings.usesHosts = app.count("--hosts") != 0;
    return;
  }
  refuseGroups(app, {kClusterGroup, kLaunchGroup}, "needs -n");
  settings.namesPlatforms = !settings.platforms.empty();
  if (!settings.namesPlatforms) settings.platforms = {std::string(kDefaultPlatform)};
  // The others cost no further runs here.
  if (!settings.namesPlatforms && settings.mappings.empty()) {
    for (const std::string& name : hwbridge::Profile::shippedNames()) {
      if (name != kDefaultPlatform && hwbridge::Profile::read(name).measuresHost()) settings.platforms.push_back(name);
    }
  }
  if (settings.mappings.empty()) return refuseGroups(app, {kMappingGroup, kKernelGroup}, "needs --map");
  refuseGroups(app, {kGenerationGroup}, "does not go with --map, which names the kernel");
  settings.mode = Mode::Mapping;
  checkMappings(settings.mappings);
  if (app.count("--gc") != 0) failUsage("--gc does not go with --map, since the placement chooses the collector");
  if (settings.placements.empty()) settings.placements.assign(std::begin(kPlacements), std::end(kPlacements));
}

}  // namespace

Command parse(std::span<const std::string> words) {
  ExploreCommand command;
  RunCommand& run = command.run;
  dsm::LaunchOptions launch;
  Parser parser("explore", fmt::format("{} [args...]", kPrograms),
                "Ranks a program's methods by what a kernel could gain, and generates kernels for the best.\n"
                "With --map, finds where a kernel and its data do best; with -n, how many nodes and which protocol.",
                run.target);
  CLI::App& app = parser.app();
  addGeneralOptions(app, command.settings);
  addGenerationOptions(app, command.settings);
  addMappingOptions(app, command.settings, run.hardware);
  addClusterOptions(app, command.settings, launch);
  addExecutionOptions(app, run.options);
  auto operands = parser.parseAsJava(words, run);
  if (!operands) return PrintCommand{fmt::format("{}\n{}", parser.help(), kJavaOptionsHelp)};
  if (run.version.isWanted) failUsage("`vm explore` prints no version; use `vm --version`");
  takeProgram(*operands, "explore", run);
  settle(app, command.settings);
  const std::set<std::string> ownGroups{kGeneralGroup, kGenerationGroup, kPlatformGroup, kMappingGroup, kClusterGroup};
  command.settings.program =
      parser.typedWords([&](const CLI::Option& option) { return !ownGroups.contains(option.get_group()); });
  return command;
}

}  // namespace ferry::tools::explore
