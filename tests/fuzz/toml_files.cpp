// The text as each kind of TOML file: a kernel's manifest, a platform's profile, a list of devices, and requirements.
#include <algorithm>

#include "hwbridge/device/devices.h"
#include "hwbridge/manager/device_list.h"
#include "hwbridge/manifest/manifest.h"
#include "hwbridge/manifest/toml_value.h"
#include "hwbridge/mapping/requirements.h"
#include "tests/fuzz/memory_file.h"

namespace ferry::hwbridge {

// In place of the real one, so that no input gets a library loaded.
FerryDevice loadPlugin(const std::filesystem::path& /*library*/, const Place& /*place*/) { return {}; }

namespace {

std::vector<Expression> expressionsOf(const Manifest& manifest) {
  std::vector<Expression> all = {manifest.cycleBudget, manifest.result.length};
  for (const Register& entry : manifest.registers) all.push_back(entry.value);
  for (const Scratch& scratch : manifest.scratch) all.push_back(scratch.bytes);
  for (const Stream& stream : manifest.streams) {
    all.insert(all.end(), {stream.array, stream.packet, stream.length.value_or(Expression())});
  }
  auto addCall = [&](const auto& function) {
    all.push_back(function.cycles);
    all.insert(all.end(), function.arguments.begin(), function.arguments.end());
  };
  if (manifest.model) addCall(*manifest.model);
  if (manifest.native) addCall(*manifest.native);
  return all;
}

void checkManifest(const std::string& file) {
  Manifest manifest = Manifest::read(file);
  FERRY_ASSERT(!manifest.implementations().empty());
  FERRY_ASSERT(Signature::parse(manifest.signature.text(), {}).text() == manifest.signature.text());
  manifest.signature.matches("([B[B[[III)I");
  bool makesArray = manifest.result.kind == ResultSource::Kind::NewArray;
  std::vector<vm::BasicType> types(manifest.inputs.size(), vm::BasicType::Long);
  for (int64_t value : {int64_t{0}, INT64_MIN, INT64_MAX}) {
    std::vector<uint64_t> inputs(types.size(), value);
    std::vector<uint64_t> buffers(manifest.scratch.size() + (makesArray ? 1 : 0), value);
    for (const Expression& expression : expressionsOf(manifest)) {
      expression.type(types);
      expression.bits({inputs, types, buffers});
      expression.count({inputs, types, buffers});
    }
  }
}

void checkProfile(const std::string& file) { FERRY_ASSERT(Profile::read(file).slots >= 1); }

void checkDevices(const std::string& file) { FERRY_ASSERT(!DeviceList::read(file).devices.empty()); }

void checkRequirements(const std::string& file) {
  for (const Guidance& guidance : Guidance::read(file)) {
    Requirements requirements;
    for (const std::string& setting : guidance.settings) requirements.change(setting);
    FERRY_ASSERT(requirements.mostSeconds(1000) >= 0);
  }
}

void checkAll(std::string_view text) {
  std::string file = fileWith(text);
  try {
    TomlValue::parse(text, file);
  } catch (const InputError&) {
    return;
  }
  for (auto* check : {checkManifest, checkProfile, checkDevices, checkRequirements}) {
    try {
      check(file);
    } catch (const InputError&) {
      continue;
    }
  }
}

}  // namespace
}  // namespace ferry::hwbridge

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ferry::hwbridge::checkAll({reinterpret_cast<const char*>(data), size});
  return 0;
}
