#pragma once

#include "formats/images/picture.hpp"

namespace mipfs {

/// A picture of the top level as uncompressed OpenEXR, in half or full floats as it is stored.
/// Only for a format that `is_float`. `picture` is below `picture_count`.
uint64_t exr_size(const TextureInfo& info);
SourcePtr exr_file(const Texture& texture, uint32_t picture, bool flip);

}  // namespace mipfs
