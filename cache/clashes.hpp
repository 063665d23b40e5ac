#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "cache/index_layout.hpp"

// Gives the textures of one folder their final names.
namespace mipfs {

/// A texture on its way into the index.
struct PlacedTexture {
  std::string_view name;
  TextureRow row;
  uint32_t identity;
  uint8_t tier;
  bool is_float;
  bool renamed = false;  ///< so `row.name` no longer holds
  bool outranked = false;
};

/// Marks each tier of a picture that also has a higher one.
void mark_lower_tiers(std::span<PlacedTexture> textures);

/// Renames each texture whose name would meet another's or a subfolder's in any view, in any letter case.
/// All of a clash are renamed, by their identities, so the result does not depend on the order of the scan.
/// `new_names` owns the names that this makes.
void settle_clashes(std::span<PlacedTexture> textures, std::span<const std::string_view> subfolders,
                    std::deque<std::string>& new_names);

}  // namespace mipfs
