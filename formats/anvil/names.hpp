#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "formats/family.hpp"

// What the names of files and folders mean.
namespace mipfs::anvil {

bool named_like_forge(std::string_view path);

/// The name of each forge that these games ship starts with `DataPC`.
bool named_as_shipped(std::string_view path);

/// Beside its base forges, a game opens only other forges and `dlc_*` folders. The rest is modders'
/// leftovers.
void prune_beside_forges(std::span<FolderEntry> entries);

struct ForgeName {
  std::string_view install;  ///< the folder whose forges, with those of its DLC, share one set of ids
  std::string_view base;     ///< the path without the extension, or that of the forge which it patches
  uint64_t priority = 0;     ///< 0 for a base forge, and N + 1 for `_patch_N`
};

ForgeName parse_forge_name(std::string_view path);

/// Tools name what they unpack `<number>_-_<name>.<extension>`.
struct LooseName {
  std::optional<uint64_t> number;
  std::string_view name;
};

LooseName parse_loose_name(std::string_view path);

}  // namespace mipfs::anvil
