#include "hwbridge/kernel/verilator.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <set>
#include <sstream>

namespace ferry::hwbridge {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> linesOf(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// Verilator writes a keyword of C++ as __SYM__name, and an awkward character as __0 and its code.
std::string demangled(std::string name) {
  if (name.starts_with("__SYM__")) name.erase(0, 7);
  for (size_t at = 0; (at = name.find("__0", at)) != std::string::npos && at + 5 <= name.size(); ++at) {
    name.replace(at, 5, 1, static_cast<char>(std::strtol(name.substr(at + 3, 2).c_str(), nullptr, 16)));
  }
  return name;
}

// Each is a line such as `VL_IN8(&clock,0,0);`.
std::vector<Port> portsIn(const std::string& header) {
  std::vector<Port> ports;
  for (const std::string& line : linesOf(header)) {
    char kind[16];
    char member[512];
    int high = 0;
    int low = 0;
    if (std::sscanf(line.c_str(), " VL_%15[A-Z0-9](&%511[^,],%d,%d", kind, member, &high, &low) != 4) continue;
    ports.push_back({demangled(member), member, static_cast<unsigned>(std::abs(high - low) + 1), kind[0] == 'I'});
  }
  return ports;
}

// Each is a line such as `S 120 ... "adder.sv"`.
std::vector<std::string> inputsIn(const std::string& record) {
  std::vector<std::string> inputs;
  for (const std::string& line : linesOf(record)) {
    if (!line.starts_with("S ")) continue;
    size_t start = line.find('"') + 1;
    std::string file = line.substr(start, line.rfind('"') - start);
    if (fs::path(file).filename() != "verilator_bin") inputs.push_back(file);
  }
  return inputs;
}

std::vector<std::string> modulesIn(const Sources& sources, const fs::path& sourceFolder) {
  std::vector<std::string> modules;
  for (const std::string& file : sources.files) {
    std::istringstream words(contentOf(sourceFolder / file));
    for (std::string word; words >> word;) {
      if (word == "module" && words >> word) modules.push_back(word.substr(0, word.find_first_of("(#;")));
    }
  }
  return modules;
}

[[noreturn]] void refuseDesign(const RtlDesign& design, const fs::path& sourceFolder, const std::string& output) {
  if (output.find("was not found in design") != std::string::npos) {
    refuse("no source defines the top module `{}`{}", design.top.name,
           suggestion(design.top.name, modulesIn(design.sources, sourceFolder)));
  }
  constexpr std::string_view kMissing = "Cannot find file containing module: '";
  constexpr std::string_view kError = "%Error: ";
  std::set<std::string> missing;
  std::vector<std::string> uses;
  std::string errors;
  bool inError = true;
  for (const std::string& line : linesOf(output)) {
    if (line.starts_with('%')) inError = line.starts_with("%Error");
    if (inError) errors += "\n" + line;
    size_t at = line.find(kMissing);
    if (at == std::string::npos || at < kError.size() + 2) continue;
    std::string name = line.substr(at + kMissing.size(), line.size() - at - kMissing.size() - 1);
    if (missing.insert(name).second) {
      uses.push_back(fmt::format("{} (at {})", name, line.substr(kError.size(), at - kError.size() - 2)));
    }
  }
  if (!missing.empty()) {
    refuse(
        "no source defines the module {}; add its Verilog to the sources, or for a vendor's module a stand-in that "
        "behaves alike",
        fmt::join(uses, ", nor "));
  }
  if (output.find("MULTITOP") != std::string::npos)
    refuse("several modules could be the top one; name it with --top{}", errors);
  refuse("Verilator does not accept the RTL{}", errors.empty() ? "\n" + output : errors);
}

}  // namespace

void requireVerilog(const std::vector<std::string>& files) {
  for (const std::string& file : files) {
    std::string extension = fs::path(file).extension();
    std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
    if (extension == ".vhd" || extension == ".vhdl") {
      refuse(
          "{} is VHDL, and Verilator reads only Verilog and SystemVerilog; convert it, as with `ghdl synth "
          "--out=verilog`",
          file);
    }
    if (std::set<std::string>{".xci", ".xo", ".dcp", ".qsys", ".ip", ".edf", ".edif"}.contains(extension)) {
      refuse("{} is a vendor's packaged core, which cannot be simulated; give its Verilog sources", file);
    }
  }
}

std::vector<std::string> searchFolders(const Sources& sources) {
  std::vector<std::string> folders = sources.includeFolders;
  for (const fs::path file : sources.files) {
    std::string folder = file.has_parent_path() ? file.parent_path() : ".";
    if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  }
  return folders;
}

Command verilatorCommand(const RtlDesign& design) {
  // Cores that work on a board rarely pass the lint, and their #delays mean nothing there either.
  Command command = {"verilator",
                     "--cc",
                     "--prefix",
                     "Vkernel",
                     "-O3",
                     "--assert",
                     "--no-timing",
                     "--timescale",
                     "1ns/1ps",
                     "-Wno-fatal",
                     "-Wno-STMTDLY",
                     "-Wno-ASSIGNDLY",
                     "-Wno-BLKANDNBLK",
                     "--x-assign",
                     "0",
                     "--x-initial",
                     "0"};
  command =
      command + (design.top.name.empty() ? Command{"-Werror-MULTITOP"} : Command{"--top-module", design.top.name});
  return command + prefixed("-G", design.parameters) + prefixed("-D", design.sources.defines) +
         prefixed("-I", searchFolders(design.sources)) + design.sources.files;
}

VerilatedDesign verilate(const RtlDesign& design, const Command& options, const fs::path& sourceFolder,
                         const fs::path& output) {
  ToolOutcome outcome = runTool(verilatorCommand(design) + options + Command{"--Mdir", output}, sourceFolder);
  if (!outcome.succeeded) refuseDesign(design, sourceFolder, outcome.output);
  return {portsIn(contentOf(output / "Vkernel.h")), inputsIn(contentOf(output / "Vkernel__verFiles.dat")),
          outcome.output.empty() ? "" : outcome.output + "\n"};
}

TopModule findTopModule(const RtlDesign& design, const fs::path& sourceFolder) {
  TemporaryFolder work;
  verilate(design, {"--xml-only"}, sourceFolder, work.path());
  TopModule top;
  // The netlist starts with the top module.
  for (const std::string& line : linesOf(contentOf(work.path() / "Vkernel.xml"))) {
    char name[512];
    if (line.find("</module>") != std::string::npos) break;
    if (std::sscanf(line.c_str(), " <module loc=%*s name=\"%511[^\"]", name) == 1) top.name = name;
    if (std::sscanf(line.c_str(), " <var loc=%*s name=\"%511[^\"]", name) == 1) top.variables.emplace_back(name);
  }
  if (top.name.empty()) refuse("the sources define no module");
  return top;
}

}  // namespace ferry::hwbridge
