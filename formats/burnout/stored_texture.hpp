#pragma once

#include <string>

#include "formats/burnout/bundle.hpp"
#include "formats/tiling/convert.hpp"
#include "formats/tiling/untile.hpp"

namespace mipfs::burnout {

/// What a texture's header says of it, and of the way its pixels are stored.
struct StoredTexture {
  TextureInfo info{};
  /// All offsets below count converted bytes.
  tiling::Conversion conversion = tiling::Conversion::none;
  /// Empty if each layer is in DDS order already, with the layers `layer_stride` apart.
  std::vector<tiling::StoredLevel> levels{};
  uint64_t layer_stride = 0;
  std::vector<std::string_view> notes{};

  /// The pixels in DDS order, from the part that holds them.
  SourcePtr pixels(SourcePtr part) const;
};

/// No platform's header is longer.
inline constexpr size_t longest_texture_header = 0x60;

/// Throws a `FormatError` unless the texture is a legal one whose layout fits a part of `part_size` bytes.
StoredTexture read_texture_header(Edition edition, Bytes header, uint64_t part_size);

// The same for each platform.
StoredTexture read_pc_header(Edition edition, Bytes header, uint64_t part_size);
StoredTexture read_ps3_header(Game game, Bytes header, uint64_t part_size);
StoredTexture read_xbox360_header(Bytes header, uint64_t part_size);

void require_part_holds(uint64_t layout_size, uint64_t part_size);

/// Sets the swizzle, unless it only spells out what the format gives for the channels that it lacks.
void set_swizzle(TextureInfo& info, Swizzle swizzle);

}  // namespace mipfs::burnout
