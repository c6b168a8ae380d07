#include "hwbridge/toolchain/synthesis.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hwbridge/toolchain/interfaces.h"
#include "vm/os/files.h"

namespace ferry::hwbridge {
namespace {

namespace fs = std::filesystem;

struct Family {
  const char* name;
  const char* command;
};

constexpr Family kFamilies[] = {
    {"xilinx", "synth_xilinx -flatten -noiopad -noclkbuf"}, {"ice40", "synth_ice40 -dsp"}, {"ecp5", "synth_ecp5"}};

// The first pattern that matches a cell's type decides.
constexpr std::pair<const char*, const char*> kResources[] = {
    {"LUTs", "(SB_)?LUT[1-6]|INV"},
    {"flip-flops", "FD[A-Z]*(_1)?|SB_DFF.*|TRELLIS_FF"},
    {"block RAMs", "RAMB.*|SB_RAM.*|P?DPW?16KD"},
    {"LUT RAMs", "RAM[0-9].*|SRL.*|TRELLIS_DPR.*"},
    {"DSP blocks", "DSP.*|SB_MAC16|MULT18.*"},
    {"other cells", ".*"},
};

// A Yosys script has no way to quote.
std::string word(const std::string& text, const Place& place) {
  if (!isNamedLike(text, R"([\w$][\w$']*)")) place.refuse("`{}` cannot be passed to Yosys", text);
  return text;
}

std::string scriptFor(const Manifest& manifest, const Family& family, const fs::path& work) {
  const RtlDesign& rtl = *manifest.rtl;
  std::string top = word(rtl.top.name, rtl.top.place);
  std::string reader = "verilog_defaults -add -sv";
  std::string hierarchy = "hierarchy -check -top " + top;
  int count = 0;
  for (const std::string& folder : searchFolders(rtl.sources)) {
    fs::path link = work / fmt::format("folder{}", count++);  // A name without spaces.
    fs::create_directory_symlink(manifest.folder() / folder, link);
    reader += " -I" + link.string();
    hierarchy += " -libdir " + link.string();
  }
  std::string script = reader + "\n";
  for (const std::string& file : rtl.sources.files) {
    if (file.find_first_of("\"\n\r") != std::string::npos) rtl.top.place.refuse("{} cannot be passed to Yosys", file);
    script += fmt::format("read_verilog -defer \"{}\"\n", file);
  }
  for (const std::string& setting : rtl.parameters) {
    size_t equals = setting.find('=');
    hierarchy += fmt::format(" -chparam {} {}", word(setting.substr(0, equals), rtl.top.place),
                             word(setting.substr(equals + 1), rtl.top.place));
  }
  return script + fmt::format("{}\n{}\ntee -o {} stat -json\n", hierarchy, family.command, (work / "cells").string());
}

std::vector<Resource> resourcesIn(const nlohmann::json& statistics) {
  std::vector<Resource> resources;
  for (const auto& [name, pattern] : kResources) resources.push_back({name, 0, {}});
  for (const auto& cells : statistics.at("design").at("num_cells_by_type").items()) {
    const std::string& type = cells.key();
    auto count = cells.value().get<uint64_t>();
    if (type == "$scopeinfo") continue;  // It only remembers a module that was flattened.
    auto* kind = std::ranges::find_if(kResources, [&](const auto& entry) { return isNamedLike(type, entry.second); });
    Resource& resource = resources[kind - kResources];
    resource.count += count;
    resource.cells.push_back(fmt::format("{} {}", count, type));
  }
  return resources;
}

}  // namespace

std::vector<std::string> fpgaFamilies() {
  std::vector<std::string> names;
  for (const Family& family : kFamilies) names.emplace_back(family.name);
  return names;
}

std::vector<Resource> synthesise(const Manifest& manifest, const std::string& family) {
  if (!manifest.rtl) refuse("{} has no [rtl] to synthesise", manifest.file.string());
  const Family* chosen = std::ranges::find(kFamilies, family, &Family::name);
  if (chosen == std::end(kFamilies)) refuse("there is no family `{}`{}", family, suggestion(family, fpgaFamilies()));

  TemporaryFolder work;
  store(work.path() / "script", scriptFor(manifest, *chosen, work.path()));
  Command command =
      Command{"yosys", "-q", "-s", work.path() / "script"} + prefixed("-D", manifest.rtl->sources.defines);
  ToolOutcome outcome = runTool(command, manifest.folder());
  if (!outcome.succeeded) {
    refuse("Yosys cannot synthesise {}; it reads less of SystemVerilog than Verilator does\n{}", manifest.name,
           outcome.output);
  }
  try {
    return resourcesIn(nlohmann::json::parse(os::contentOf(work.path() / "cells")));
  } catch (const nlohmann::json::exception& error) {
    refuse("cannot read the statistics that {} wrote: {}", versionOf({"yosys"}), error.what());
  }
}

}  // namespace ferry::hwbridge
