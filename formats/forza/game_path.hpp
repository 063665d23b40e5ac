#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The game knows a file by its path below `media`, in which a zip counts as a folder.
namespace mipfs::forza {

/// Where the entries of one archive belong.
struct Place {
  std::string tree_folder;                 ///< in the mounted tree
  std::optional<std::string> game_folder;  ///< below `media`; unknown for a file outside any `media`
};

/// Finds the last `media` among the folders that lead to a file, since games may be kept in one of that
/// name. It may lie above the source's root.
class GameFolder {
 public:
  GameFolder(std::string_view root, std::string_view path);

  Place loose_place() const;
  Place zip_place() const;
  /// For entries that are named by their whole path below `media`.
  Place media_place() const;
  /// For entries whose names are lost.
  Place unnamed_place() const;

 private:
  std::string_view path_;
  std::string media_in_tree_ = "media";
  std::optional<std::string> below_media_;
};

/// 1 to 9 for a name that ends in `_quality<q>.pb`, otherwise 0.
uint8_t quality_tier(std::string_view entry);

/// The CRC-32 by which materials refer to a texture. All its quality tiers share it.
uint32_t game_path_hash(std::string_view game_folder, std::string_view entry);

}  // namespace mipfs::forza
