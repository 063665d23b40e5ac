#pragma once

#include <optional>

#include "formats/dds/masked_pixels.hpp"
#include "formats/texture/texture.hpp"

namespace mipfs::dds {

/// What a file's pixels are, in DXGI's terms.
struct StoredFormat {
  Dxgi dxgi = Dxgi::none;
  Swizzle swizzle = no_swizzle;
  bool premultiplied = false;
  /// Set if DXGI has no such layout, so that `widen_to_bgra8` has to make `dxgi` out of it.
  std::optional<Masks> widened_from{};
};

/// Both throw a `FormatError` that names a format which is not supported.
StoredFormat format_named(uint32_t code);
StoredFormat format_with_masks(uint32_t flags, Masks masks);

}  // namespace mipfs::dds
