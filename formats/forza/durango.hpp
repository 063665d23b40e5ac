#pragma once

#include "formats/forza/texture_header.hpp"
#include "formats/tiling/untile.hpp"

// The Xbox One's texture header, which also occurs in PC installs.
namespace mipfs::forza {

inline constexpr size_t durango_header_size = 35;

struct DurangoHeader : TextureHeader {
  std::vector<tiling::StoredLevel> levels;
};

/// The header has no mip table, so the layout is computed, and must account for `data_size` bytes.
/// A file that holds only some levels of a larger texture is a texture of its own.
DurangoHeader read_durango_header(Bytes header, uint32_t data_size);

}  // namespace mipfs::forza
