#pragma once

#include "formats/core/cursor.hpp"
#include "formats/findings.hpp"

namespace mipfs::forza {

/// What a `TXCH` record says, on any platform.
struct TextureHeader {
  TextureInfo info;
  Guid guid{};
  uint32_t addressing = 0;  ///< 0 wrap, 1 clamp, 2 mirror
  bool premultiplied = false;
};

/// A GUID as Windows stores it, with its first three numbers little-endian.
Guid read_guid(Cursor& in);

/// The format of the stored pixels. With a transcoding, nobody has described those, so a caller must
/// accept them only if every size fits this format.
Dxgi format_for(uint32_t encoding, uint32_t transcoding, uint32_t colour_profile);

}  // namespace mipfs::forza
