#include "tools/cli/report/report_command.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <fstream>

#include "hwbridge/manifest/catalog.h"
#include "tools/cli/report/inputs.h"
#include "tools/cli/report/page.h"
#include "tools/cli/support/failure.h"
#include "vm/os/files.h"

namespace ferry::tools {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAbout = R"(Makes one HTML file that works offline. The inputs may come in any order:

  vm report exploration              the folder that `vm explore` filled, or its exploration.json
  vm report stats.json trace.json    a run's --stats-file, its --trace-file, or both
  vm report phases.json              charts, as ferry.Chart writes them
)";

// A slip such as `-o stats.json trace.json` must not cost a file.
void checkReplaceable(const Path& output) {
  std::error_code ignored;
  if (fs::is_directory(output, ignored)) failUsage("{} is a folder; -o takes the name of a file", output.string());
  if (!fs::is_regular_file(output, ignored)) return;
  char first = '<';
  std::ifstream(output) >> first;
  if (first != '<') {
    failUsage("{} exists and is not HTML, so it is not replaced; name another file with -o", output.string());
  }
}

void checkIsNoInput(const Path& output, const std::vector<Path>& inputs) {
  std::error_code ignored;
  if (std::ranges::any_of(inputs, [&](const Path& input) { return fs::equivalent(input, output, ignored); })) {
    failUsage("{} is an input; name another file with -o", output.string());
  }
}

}  // namespace

int runReportCommand(const std::vector<std::string>& words) {
  std::string output = "report.html";
  std::vector<std::string> operands;
  CLI::App app(kAbout, "vm report");
  app.add_option("-o,--output", output, "The file to write; default: report.html")->option_text("FILE.html");
  app.add_option("INPUT", operands, "A folder or a file")->option_text("...");
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    std::fputs(app.help().c_str(), stdout);
    return 0;
  } catch (const CLI::ParseError& error) {
    failUsage("{}; `vm report --help` lists the options", error.what());
  }
  if (operands.empty()) failUsage("nothing to report on; name an exploration, or a run's stats and trace files");
  if (output.empty()) failUsage("-o takes the name of a file");
  checkIsNoInput(output, {operands.begin(), operands.end()});
  checkReplaceable(output);

  Path shared = hwbridge::installationRoot() / "share/ferry";
  report::Inputs inputs = report::readInputs(operands, report::Json::parse(readFile(shared / "report/shapes.json")));
  checkIsNoInput(output, inputs.files);
  inputs.data["version"] = FERRY_VERSION;
  std::signal(SIGXFSZ, SIG_IGN);  // So that a write past the limit on file sizes fails with a message.
  os::replaceFile(output, report::makePage(shared, inputs.data));
  for (const std::string& warning : inputs.warnings) fmt::print(stderr, "vm: warning: {}\n", warning);
  fmt::print(stderr, "vm: wrote {}\n", output);
  return 0;
}

}  // namespace ferry::tools
