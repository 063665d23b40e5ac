#pragma once

#include "formats/texture/texture.hpp"

namespace mipfs {

inline constexpr uint32_t thumbnail_side = 256;

/// The first picture as an RGB PNG of at most `thumbnail_side` pixels a side, for looking at: alpha is
/// dropped, or shown as grey if there is no colour, and floats are tone-mapped.
uint64_t thumbnail_size(const TextureInfo& info);
SourcePtr thumbnail_file(const Texture& texture, bool flip);

}  // namespace mipfs
