#pragma once

#include "formats/texture/texture.hpp"

namespace mipfs {

enum class DdsStyle : uint8_t {
  compatible,  ///< the legacy header wherever it can say the same, since more programs read it
  dx10,        ///< the DX10 extension on everything
};

/// 128 or 148.
size_t dds_header_size(const TextureInfo& info, DdsStyle style);

ByteVector dds_header(const TextureInfo& info, DdsStyle style);

inline uint64_t dds_size(const TextureInfo& info, DdsStyle style) {
  return dds_header_size(info, style) + info.total_bytes();
}

/// The header followed by the pixels, which are not copied.
SourcePtr dds_file(const Texture& texture, DdsStyle style);

}  // namespace mipfs
