#pragma once

#include <memory>

#include "cli/options.hpp"

namespace mipfs {

/// The absolute path of a SOURCE argument, which is a path, or else a name that `mipfs games` prints.
std::string find_source(const std::string& argument);

/// Scans as needed, showing progress. Throws if there is neither a texture nor a problem to show.
std::unique_ptr<const Install> open_source(const std::string& path, InstallOptions options);

}  // namespace mipfs
