// ferry.jar, which holds the Java package `ferry`. Under `vm` the boot loader defines its classes, so every class
// loader sees them and a program's class path stays as the user gave it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::tools {

std::string ferryJarPath();
// `name` is an internal name. Thread-safe.
std::optional<std::vector<uint8_t>> readFerryClass(std::string_view name);

}  // namespace ferry::tools
