#pragma once

#include <vector>

#include "formats/texture/texture.hpp"
#include "formats/tiling/convert.hpp"
#include "formats/tiling/layout.hpp"

namespace mipfs::tiling {

/// Where one mip level lies in the stored bytes.
struct StoredLevel {
  Layout layout;
  uint64_t offset = 0;        ///< of the first layer's surface
  uint64_t layer_stride = 0;  ///< from one layer's surface to the next
  /// The level's corner, in elements, where several levels share a surface.
  uint32_t left = 0;
  uint32_t top = 0;
};

/// The pixels in DDS order. A read fetches only the bands that hold its rows, and the last of them is kept
/// for the next read. Reading an element that lies outside `stored` is a `FormatError`.
/// The levels describe the bytes as they are after `conversion`.
SourcePtr untile(SourcePtr stored, const TextureInfo& info, std::vector<StoredLevel> levels,
                 Conversion conversion = Conversion::none);

}  // namespace mipfs::tiling
