// Finds a place for a cache, also for a user whose home is missing, read-only or full.
//
// Invariant: a cache holds code that Ferry will run, so every folder from the chosen base down to the cache belongs to
// this user, and is closed to strangers. The base itself is the user's choice, and is trusted.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace ferry::os {

// The first of these that can be written and has ample room, else the roomiest; it is made if need be:
//   $XDG_CACHE_HOME/ferry/NAME
//   $HOME/.cache/ferry/NAME
//   ferry-cache-UID/NAME in $TMPDIR, /tmp, /var/tmp or /dev/shm
// Empty if none of them can be written.
std::optional<std::filesystem::path> cacheFolder(std::string_view name);

}  // namespace ferry::os
