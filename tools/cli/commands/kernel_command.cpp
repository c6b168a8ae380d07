#include "tools/cli/commands/kernel_command.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "hwbridge/device/kernel.h"
#include "hwbridge/scaffold/import.h"
#include "hwbridge/scaffold/scaffold.h"
#include "hwbridge/toolchain/tool.h"
#include "tools/cli/commands/kernel_method.h"
#include "tools/cli/commands/kernel_synth.h"
#include "tools/cli/options/run_options.h"
#include "tools/cli/support/failure.h"

namespace ferry::tools {
namespace {

namespace fs = std::filesystem;
using namespace hwbridge;

constexpr const char* kMethodHelp = "Class.method, or a signature such as \"int (int[] data)\"";

const std::map<std::string, ScaffoldStyle> kStyles = {
    {"word", ScaffoldStyle::Word}, {"stream", ScaffoldStyle::Stream}, {"burst", ScaffoldStyle::Burst}};

// What any of the subcommands may be given.
struct Request {
  std::string kernel;
  std::string kernelPath;
  std::string method;
  Target program;
  std::string style = "word";
  std::vector<std::string> outputs;
  RtlDesign design;
  std::string family;
  std::string platform{kDefaultPlatform};
  std::optional<unsigned> lanes;
  std::optional<double> shareOfDevice;
  std::optional<double> error;
};

fs::path newKernelFolder(const std::string& name) {
  fs::path folder = fs::absolute(name).lexically_normal();
  if (!folder.has_filename()) folder = folder.parent_path();
  if (name.empty() || folder.filename().native().find(':') != std::string::npos || fs::is_regular_file(folder)) {
    failUsage("`{}` cannot be a kernel's folder; the kernel's name comes first, and has no colon", name);
  }
  return folder;
}

void writeNewFiles(const fs::path& folder, const std::map<std::string, std::string>& files) {
  for (const auto& [name, content] : files) {
    if (fs::exists(folder / name))
      failToStart("{} exists; remove it, or choose another name", (folder / name).string());
  }
  fs::create_directories(folder);
  for (const auto& [name, content] : files) {
    store(folder / name, content);
    fmt::print("wrote {}\n", (folder / name).string());
  }
}

int scaffold(const Request& request) {
  std::string name = newKernelFolder(request.kernel).filename();
  JavaMethod method = findJavaMethod(request.method, request.program);
  std::vector<std::string> arrays;
  for (const auto& [type, path] : method.values()) {
    if (type.dimensions == 1) arrays.push_back(path);
  }
  for (const std::string& output : request.outputs) {
    if (std::ranges::count(arrays, output) == 0)
      failUsage("--output: there is no array `{}`{}", output, suggestion(output, arrays));
  }
  if (!request.outputs.empty()) method.writtenArrays = {request.outputs.begin(), request.outputs.end()};
  writeNewFiles(request.kernel, scaffoldKernel(name, method, kStyles.at(request.style), installationRoot()));
  return 0;
}

int generate(const Request& request, const GeneratorLauncher& launch) {
  newKernelFolder(request.kernel);
  const std::string& method = request.method;
  if (method.rfind('.', method.find('(')) == std::string::npos || method.find(' ') != std::string::npos) {
    failUsage("`{}` names no method; give Class.method, since the kernel is generated from its body", method);
  }
  if (request.error && !(*request.error >= 0 && std::isfinite(*request.error))) {
    failUsage("--error takes a number that is not negative, such as 1e-9");
  }
  if (request.shareOfDevice && !(*request.shareOfDevice > 0 && *request.shareOfDevice <= 1)) {
    failUsage("--area takes a share of the device, above 0 and up to 1");
  }
  GenerationOrder order{method, request.platform, request.lanes, request.shareOfDevice, request.error, {}, {}};
  order.write = [&](const auto& files) { writeNewFiles(request.kernel, files); };
  return launch(programOfMethod(method, request.program), std::move(order));
}

int importDesign(const Request& request) {
  fs::path folder = newKernelFolder(request.kernel);
  std::optional<JavaMethod> method;
  if (!request.method.empty()) method = findJavaMethod(request.method, request.program);
  Draft draft = importRtl(request.design, folder, method);
  writeNewFiles(request.kernel, {{"kernel.toml", draft.manifest}});
  std::fflush(stdout);
  for (const std::string& remark : draft.remarks) fmt::print(stderr, "vm: {}\n", remark);
  return 0;
}

int build(const Request& request) {
  KernelChoice choice = Catalog(request.kernelPath).find(request.kernel);
  std::vector<Implementation> wanted = choice.manifest.implementations();
  if (request.kernel.ends_with(":" + nameOf(choice.implementation))) wanted = {choice.implementation};
  for (Implementation implementation : wanted) {
    std::fputs(checkKernel({choice.manifest, implementation}, {}).c_str(), stderr);
    fmt::print("{}:{} is ready\n", choice.manifest.name, nameOf(implementation));
    std::fflush(stdout);
  }
  return 0;
}

// One bad manifest does not hide the others.
int list(const Request& request) {
  int exitCode = 0;
  for (const fs::path& file : Catalog(request.kernelPath).manifestFiles()) {
    try {
      Manifest manifest = Manifest::read(file);
      std::vector<std::string> kinds;
      for (Implementation implementation : manifest.implementations()) kinds.push_back(nameOf(implementation));
      fmt::print("{} ({})\n    {}\n", manifest.name, fmt::join(kinds, ", "), manifest.signature.text());
      if (!manifest.description.empty()) fmt::print("    {}\n", manifest.description);
      fmt::print("    {}\n", file.string());
    } catch (const InputError& error) {
      fmt::print(stderr, "vm: {}\n", error.what());
      exitCode = kExitCannotStart;
    }
  }
  return exitCode;
}

int synthesiseKernel(const Request& request) {
  Profile platform = Profile::read(request.platform);
  reportSynthesis(Catalog(request.kernelPath).find(request.kernel).manifest, platform, request.family);
  return 0;
}

class KernelCommands {
 public:
  explicit KernelCommands(const GeneratorLauncher& launch) {
    app_.require_subcommand(1);
    addGenerationOptions(add(
        "generate", [&launch](const Request& request) { return generate(request, launch); },
        "Generate a kernel's RTL and manifest from a method's bytecode"));
    CLI::App& scaffolding = add("new", scaffold, "Write a manifest, RTL and a C model for a method");
    addNewName(scaffolding);
    scaffolding.add_option("METHOD,--method,--signature", request_.method, kMethodHelp)->required();
    addProgram(scaffolding, "FILE,--from");
    scaffolding
        .add_option("--style", request_.style,
                    "How the RTL reaches arrays: a word at a time (the default), as streams, or in bursts")
        ->check(CLI::IsMember(kStyles));
    scaffolding
        .add_option("--output", request_.outputs,
                    "An array to stream or burst out; default: those that the method's own code writes")
        ->allow_extra_args(false);

    addImportOptions(add("import", importDesign, "Draft the manifest for Verilog or SystemVerilog that you have"));
    addKernel(add("build", build, "Build a kernel, check its manifest, and show the compilers' warnings"));
    addKernelPath(add("list", list, "List the kernels that --map can name"));

    CLI::App& synthesis = add("synth", synthesiseKernel, "Estimate the size and the clock of a kernel's RTL");
    addKernel(synthesis);
    synthesis.add_option("--family", request_.family, "Default: that of the platform's device")
        ->check(CLI::IsMember(fpgaFamilies()));
    addPlatform(synthesis);
  }

  int run(std::vector<std::string> words) {
    if (words.empty() || (!words[0].starts_with('-') && !actions_.contains(words[0]))) {
      failUsage("`vm kernel` takes one of generate, new, import, build, list and synth, as in `vm kernel list`");
    }
    std::ranges::replace_if(words, [](auto& word) { return word == "-cp" || word == "-classpath"; }, "--class-path");
    std::ranges::reverse(words);  // As CLI11 wants them.
    try {
      app_.parse(words);
    } catch (const CLI::CallForHelp&) {
      std::fputs(app_.help().c_str(), stdout);
      return 0;
    } catch (const CLI::ParseError& error) {
      failUsage("{}; add --help to see the usage", error.what());
    }
    return actions_.at(app_.get_subcommands().front()->get_name())(request_);
  }

 private:
  using Action = std::function<int(const Request&)>;

  CLI::App& add(const std::string& name, Action action, const std::string& description) {
    actions_[name] = std::move(action);
    return *app_.add_subcommand(name, description);
  }

  void addNewName(CLI::App& command) {
    command.add_option("NAME", request_.kernel, "The kernel's name, which is the folder to write into")->required();
  }

  void addProgram(CLI::App& command, const std::string& names) {
    command.add_option(names, request_.program.name, "The .java, .class or .jar with the method; default: Class.java");
    command.add_option("--class-path", request_.program.classPath, "Also -cp. Where else to look for the class");
    command.add_option("--jdk", request_.program.jdk, "The JDK 17 to use");
  }

  void addPlatform(CLI::App& command) {
    command.add_option("--platform", request_.platform, "A shipped profile or a file; default: " + request_.platform);
  }

  void addGenerationOptions(CLI::App& command) {
    addNewName(command);
    command.add_option("METHOD,--method", request_.method, "Class.method, with a descriptor if it has overloads")
        ->required();
    addProgram(command, "FILE,--from");
    addPlatform(command);
    command.add_option("--lanes", request_.lanes, "The most copies of a loop's pipeline; default: 8")
        ->check(CLI::Range(1U, kMostGeneratedLanes))
        ->option_text("COUNT");
    command.add_option("--area", request_.shareOfDevice, "The share of the device that lanes may fill; default: 0.25")
        ->option_text("SHARE");
    command.add_option("--error", request_.error, "The error that the method accepts; default: its @Requires")
        ->option_text("NUMBER");
  }

  void addImportOptions(CLI::App& command) {
    RtlDesign& design = request_.design;
    addNewName(command);
    command.add_option("SOURCES", design.sources.files, "Files, or folders of them")->required();
    command.add_option("--top", design.top.name, "The top module, if there could be several");
    command.add_option("--method,--signature", request_.method, kMethodHelp);
    addProgram(command, "--from");
    command.add_option("-I,--include", design.sources.includeFolders, "A folder of includes and modules")
        ->allow_extra_args(false);
    command.add_option("-D,--define", design.sources.defines, "A macro, as NAME=VALUE")->allow_extra_args(false);
    command.add_option("-G,--parameter", design.parameters, "A parameter of the top module, as NAME=VALUE")
        ->allow_extra_args(false);
  }

  void addKernelPath(CLI::App& command) {
    command.add_option("--kernel-path", request_.kernelPath, "More folders with kernels, between colons");
  }

  void addKernel(CLI::App& command) {
    command.add_option("KERNEL", request_.kernel, "A name from `vm kernel list`, or a kernel's folder")->required();
    addKernelPath(command);
  }

  CLI::App app_{"Makes, builds and measures hardware kernels.", "vm kernel"};
  Request request_;
  std::map<std::string, Action> actions_;
};

}  // namespace

int runKernelCommand(const std::vector<std::string>& words, const GeneratorLauncher& launchGenerator) {
  return KernelCommands(launchGenerator).run(words);
}

}  // namespace ferry::tools
