// Calls a kernel as the VM would, with its inputs given by their paths.
#pragma once

#include <map>
#include <string>

#include "tests/unit/device/fake_host.h"

namespace ferry::hwbridge {

inline std::filesystem::path buildRoot() { return installationRoot().parent_path(); }

class TestKernel {
 public:
  // A shipped kernel, or one in tests/kernels.
  explicit TestKernel(const std::string& name, const std::string& wavesFile = "")
      : TestKernel(Catalog("tests/kernels", buildRoot()).find(name), wavesFile) {}

  explicit TestKernel(const KernelChoice& choice, const std::string& wavesFile = "")
      : kernel_(choice, assumedInputTypes(choice.manifest), {wavesFile, buildRoot()}) {}

  // The length of an array need not be given.
  CallOutcome call(FakeHost& host, const std::map<std::string, uint64_t>& values) {
    std::vector<uint64_t> inputs;
    for (const Input& input : kernel_.choice().manifest.inputs) {
      bool isGiven = values.contains(input.text);
      inputs.push_back(isGiven ? values.at(input.text)
                               : host.describe(values.at(input.text.substr(0, input.text.rfind(".length")))).length);
    }
    return kernel_.call(inputs, host);
  }

 private:
  Kernel kernel_;
};

inline bool mentions(const std::optional<std::string>& text, std::string_view part) {
  return text && text->find(part) != std::string::npos;
}

}  // namespace ferry::hwbridge
