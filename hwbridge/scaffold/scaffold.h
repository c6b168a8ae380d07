// `vm kernel new`: a manifest, RTL and a C model for a method, all wired up, with only the computation left to write.
// Until it is written the kernel faults, so it never gives a wrong result.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "hwbridge/manifest/java_method.h"

namespace ferry::hwbridge {

// Each file's content by its name. `root` is the installation's.
std::map<std::string, std::string> scaffoldKernel(const std::string& name, JavaMethod method,
                                                  const std::filesystem::path& root);

}  // namespace ferry::hwbridge
