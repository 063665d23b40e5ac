#pragma once

#include <string>
#include <vector>

#include "cache/index.hpp"

namespace mipfs {

/// The textures that a GLOB matches, in the catalog's order; all if it is empty.
///
/// Letter case does not count, and `*` matches `/` too. It may match a texture's path, a folder on that
/// path, or its name alone, and may start with a view's folder and end in a view's extension.
std::vector<uint32_t> select_textures(const Index& index, const std::string& glob);

/// What to tell someone whose GLOB matched nothing.
std::string no_match(const Index& index, const std::string& glob);

}  // namespace mipfs
