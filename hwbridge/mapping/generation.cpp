#include "hwbridge/mapping/generation.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <sstream>

#include "hwbridge/clock/clock.h"
#include "hwbridge/mapping/generation_run.h"
#include "vm/os/disk_cache.h"
#include "vm/os/files.h"
#include "vm/support/stats.h"

namespace ferry::hwbridge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kName = "generate";
constexpr os::DiskCache kGeneratedCache{"the cache of generated kernels", "generated-1"};
constexpr double kLongestTrialSeconds = 1e6;
// For a profile that names no device: a mid-sized chip.
constexpr ResourceAmounts kUsualCapacity = {200'000, 400'000, 400, 800};

constexpr std::string_view kSection = "generated";
vm::Counter kernelCount{kSection, "kernels"};
vm::Counter refusalCount{kSection, "refusals"};
vm::Measure mostLanes{kSection, "most_lanes", vm::Measure::OverNodes::Maximum};
vm::Measure mostLuts{kSection, "most_luts", vm::Measure::OverNodes::Maximum};
vm::Measure largestShare{kSection, "largest_device_share", vm::Measure::OverNodes::Maximum};

template <typename Number>
std::optional<Number> settingIn(std::string_view word, std::string_view key, Number most) {
  if (!word.starts_with(key)) return std::nullopt;
  Number number{};
  auto [end, error] = std::from_chars(word.data() + key.size(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size() || !(number > 0 && number <= most)) {
    refuse("`{}` needs a number above 0 and up to {}", key, most);
  }
  return number;
}

// Of the resource that is scarcest.
double shareOf(const ResourceAmounts& amounts, const ResourceAmounts& capacity) {
  double share = 0;
  for (size_t kind = 0; kind < amounts.size(); kind++) {
    if (amounts[kind] > 0) share = std::max(share, amounts[kind] / capacity[kind]);
  }
  return share;
}

std::string describeSize(const ResourceAmounts& amounts, double share, double allowedShare) {
  std::string text = "about";
  for (size_t kind = 0; kind < amounts.size(); kind++) {
    const char* separator = kind == 0 ? "" : kind + 1 < amounts.size() ? "," : " and";
    text += fmt::format("{} {:.0f} {}", separator, amounts[kind], kResourceKinds[kind].name);
  }
  if (profile().device) text += fmt::format(", or {:.1f}% of the {}", 100 * share, profile().device->name);
  if (share > allowedShare) text += ", which is over the budget even with one lane";
  return text;
}

double memoryLatencyOf(const vm::Method& method, const vm::Slot* arguments) {
  bool isOnFpga = false;
  method.forEachArgument([&](vm::BasicType type, int slot) {
    bool isObject = arguments != nullptr && type == vm::BasicType::Reference && arguments[slot].ref != nullptr;
    isOnFpga |= isObject && gc::memoryOf(arguments[slot].ref) != gc::kHostMemory;
  });
  return isOnFpga ? profile().fpgaLatencySeconds : profile().linkLatencySeconds;
}

}  // namespace

bool GenerationOptions::isNamedBy(std::string_view name) { return name.substr(0, name.find(':')) == kName; }

GenerationOptions GenerationOptions::parse(std::string_view name) {
  GenerationOptions options;
  std::istringstream words{std::string(name.substr(std::min(name.size(), kName.size() + 1)))};
  for (std::string word; std::getline(words, word, ':');) {
    if (word == nameOf(Implementation::Rtl) || word == nameOf(Implementation::Model)) {
      options.implementation = word == nameOf(Implementation::Rtl) ? Implementation::Rtl : Implementation::Model;
    } else if (auto lanes = settingIn(word, "lanes=", kMostGeneratedLanes)) {
      options.lanes = lanes;
    } else if (auto share = settingIn(word, "area=", 1.0)) {
      options.shareOfDevice = *share;
    } else if (auto seconds = settingIn(word, "trial=", kLongestTrialSeconds)) {
      options.trialSeconds = seconds;
    } else {
      refuse("`generate` takes :model, :lanes=COUNT, :area=SHARE and :trial=SECONDS, but not :{}", word);
    }
  }
  return options;
}

GeneratedFiles generateFiles(vm::Thread& thread, vm::Method& method, const vm::Slot* arguments,
                             const GenerationOptions& options, std::optional<double> allowedError) {
  const ResourceAmounts& capacity = profile().device ? profile().device->capacity : kUsualCapacity;
  double share = options.shareOfDevice;
  vm::FpgaResources budget{share * capacity[0], share * capacity[1], share * capacity[2], share * capacity[3]};
  vm::HardwareResult result =
      vm::generateHardware(thread, {&method, arguments, profile().clockHertz, budget, options.lanes, allowedError,
                                    memoryLatencyOf(method, arguments)});
  vm::enableSection(kSection);
  if (const auto* refusal = std::get_if<vm::HardwareRefusal>(&result)) {
    refusalCount.add();
    throw GenerationError(*refusal);
  }
  auto& kernel = std::get<vm::GeneratedKernel>(result);
  const vm::FpgaResources& size = kernel.estimate;
  ResourceAmounts amounts = {size.luts, size.flipFlops, size.blockRams, size.dspBlocks};
  kernelCount.add();
  mostLanes.raiseTo(kernel.lanes);
  mostLuts.raiseTo(std::round(size.luts));
  largestShare.raiseTo(shareOf(amounts, capacity));
  vm::BlockedScope blocked(thread);
  for (const std::string& name : kernel.libraryFiles) {
    kernel.files[name] = os::contentOf(installationRoot() / "share/ferry/rtl" / name);
  }
  std::string report = fmt::format("{}{} takes {}.\n{}", kReportNote, method.qualifiedName(),
                                   describeSize(amounts, shareOf(amounts, capacity), share), kernel.explanation);
  report.pop_back();
  return {std::move(kernel.files), std::move(report)};
}

KernelChoice storeGenerated(vm::Thread& thread, const GeneratedFiles& generated, Implementation implementation) {
  vm::BlockedScope blocked(thread);
  std::string key;
  for (const auto& [name, content] : generated.files) key += fmt::format("{}\n{}\n{}", name, content.size(), content);
  fs::path folder;
  try {
    os::useCacheEntry(kGeneratedCache, key, [&](const fs::path& entry) {
      fs::create_directories(folder = entry / kName);
      for (const auto& [name, content] : generated.files) {
        if (os::contentOf(folder / name) != content) os::replaceFile(folder / name, content);
      }
    });
  } catch (const os::FileError& error) {
    refuse("{}", error.what());
  }
  return Catalog("").find(fmt::format("{}:{}", folder.string(), nameOf(implementation)));
}

}  // namespace ferry::hwbridge
