#pragma once

#include "formats/images/picture.hpp"

// PNG files are not compressed, so that their sizes are known without decoding and any row can be found.
namespace mipfs {

/// For RGB or RGBA of `u8`, or RGBA of `u16`.
uint64_t png_size(const PictureLayout& layout);
SourcePtr png_file(const Picture& picture, bool flip);

/// A picture of the top level as RGBA: 16 bits a channel for wide integers, and otherwise 8.
/// `picture` is below `picture_count`.
uint64_t png_size(const TextureInfo& info);
SourcePtr png_file(const Texture& texture, uint32_t picture, bool flip);

}  // namespace mipfs
