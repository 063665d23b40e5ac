#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "formats/core/byte_source.hpp"
#include "formats/texture/pixel_format.hpp"

namespace mipfs {

enum class Shape : uint8_t { flat, array, cube, volume };

/// "2d", "array", "cube" or "volume".
std::string_view name_of(Shape shape);

/// What feeds one output channel when the game samples the texture.
enum class Pick : uint8_t { red, green, blue, alpha, zero, one };
using Swizzle = std::array<Pick, 4>;
inline constexpr Swizzle no_swizzle{Pick::red, Pick::green, Pick::blue, Pick::alpha};

/// For the catalog, as in "remap=bgr1". Empty if the channels are as stored.
std::string remap_note(const Swizzle& swizzle);

/// All that the sizes and headers of a texture's files depend on.
///
/// Its pixels are in *DDS order*: layer after layer, each with its levels from the largest down, each
/// level's slices in turn, rows from the top, with no padding.
struct TextureInfo {
  Dxgi dxgi = Dxgi::none;
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t mips = 1;
  Shape shape = Shape::flat;
  uint32_t layers = 1;  ///< counts faces: one cube has 6
  uint32_t depth = 1;   ///< of a volume, halving with each level
  /// DDS cannot express it, so only the decoded views apply it.
  Swizzle swizzle = no_swizzle;

  /// Throws a `FormatError` unless this is a legal DDS texture within the limits.
  /// Call it before any of the sizes below, which assume that it holds.
  void check() const;

  const PixelFormat& format() const { return format_of(dxgi); }

  uint32_t level_width(uint32_t level) const { return std::max(1U, width >> level); }
  uint32_t level_height(uint32_t level) const { return std::max(1U, height >> level); }
  uint32_t level_depth(uint32_t level) const { return std::max(1U, depth >> level); }

  /// One flat picture of this level.
  uint64_t slice_bytes(uint32_t level) const;
  /// This level of one layer.
  uint64_t level_bytes(uint32_t level) const { return slice_bytes(level) * level_depth(level); }
  /// The first `levels` levels of one layer.
  uint64_t chain_bytes(uint32_t levels) const;
  uint64_t total_bytes() const { return chain_bytes(mips) * layers; }
  uint64_t level_offset(uint32_t layer, uint32_t level) const {
    return chain_bytes(mips) * layer + chain_bytes(level);
  }

  /// One level of one layer as a texture of its own.
  TextureInfo level(uint32_t level) const;

  bool operator==(const TextureInfo&) const = default;
};

/// The levels of a chain that goes down to one pixel.
uint32_t full_chain(uint32_t width, uint32_t height, uint32_t depth = 1);

/// A texture that is ready to be read.
struct Texture {
  TextureInfo info;
  SourcePtr pixels;  ///< `info.total_bytes()` in DDS order
};

/// Puts pixels that are stored level by level into DDS order.
/// `levels[m]` holds level `m` of each layer in turn, and must have exactly that size.
SourcePtr regroup_by_layer(const TextureInfo& info, std::span<const Range> levels);

}  // namespace mipfs
