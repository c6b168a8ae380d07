#include "tools/cli/options/command_line.h"

#include <span>

#include "tools/cli/options/explore_options.h"
#include "tools/cli/options/run_options.h"

namespace ferry::tools {
namespace {

constexpr std::string_view kOverview = R"(Ferry, a Java virtual machine

Usage: vm COMMAND [options] ...

Commands:
  run        Run a Java program: a class, a jar or a source file
  cluster    Run a threaded Java program on several nodes that share one heap
  calibrate  Measure a method's compiled speed, and print a platform profile with it
  classpath  Print the path of ferry.jar, for javac and for other JVMs
  ctl        Look at and steer running VMs: their methods' implementations and requirements
  disasm     List the bytecode of a class, a jar or a source file
  explore    Find what to offload, where to keep its data, or which protocol to use
  kernel     Generate, start, import, build, list or synthesise hardware kernels
  manager    Share the slots and memory of FPGAs among VMs
  report     Make an HTML report of an exploration, or of a run's stats and trace
  verify     Check the bytecode of jars, folders or class files without running it

`vm COMMAND --help` describes a command, and `vm --version` prints the version.
)";

Command parseCalibrate(std::span<const std::string> words) {
  CalibrateCommand command;
  RunCommand& run = command.run;
  run.hardware.platform = kDefaultPlatform;
  Parser parser(
      "calibrate", fmt::format("--method Class.method {} [args...]", kPrograms),
      "Runs a program twice, and prints a profile whose counted host is as fast on the method as this machine.\n"
      "The present-day platforms measure their host, and need no calibration.",
      run.target);
  parser.app().add_option("--method", command.method, "The method to time")->option_text("Class.method")->required();
  addPlatformOption(parser.app(), run.hardware, "The profile that gives all other figures; default: u250");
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
  if (name == "cluster") return parseCluster(std::span(words).subspan(1));
  if (name == "calibrate") return parseCalibrate(std::span(words).subspan(1));
  if (name == "classpath") return parseClassPath(std::span(words).subspan(1));
  if (name == "disasm") return parseDisassemble(std::span(words).subspan(1));
  if (name == "explore") return explore::parse(std::span(words).subspan(1));
  if (name == "report") return ReportCommand{{words.begin() + 1, words.end()}};
  if (name == "verify") return parseVerify(std::span(words).subspan(1));
  if (name == "ctl" || name == "manager") return ControlCommand{name == "manager", {words.begin() + 1, words.end()}};
  if (name == "kernel") return KernelCommand{{words.begin() + 1, words.end()}};
  if (name == "--help" || name == "-h" || name == "help") return PrintCommand{std::string(kOverview)};
  if (name == "--version" || name == "-version") return PrintCommand{"Ferry " FERRY_VERSION "\n"};
  failUsage("unknown command {}; try `vm run Main.java`, or `vm --help` for the commands", name);
}

}  // namespace ferry::tools
