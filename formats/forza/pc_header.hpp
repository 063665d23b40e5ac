#pragma once

#include "formats/forza/texture_header.hpp"

namespace mipfs::forza {

struct PcHeader : TextureHeader {
  /// A deep texture keeps its full depth at every mip, which no DDS volume can. It is shown as an array,
  /// and this many of its layers lie side by side in each stored level. 1 for all other textures.
  uint32_t stacked_layers = 1;
};

/// Checks that the mip records describe exactly `data_size` bytes with no gap.
PcHeader read_pc_header(Bytes header, uint32_t data_size);

/// The blob's data in DDS order.
SourcePtr pc_pixels(const TextureInfo& info, uint32_t stacked_layers, const SourcePtr& data);

}  // namespace mipfs::forza
