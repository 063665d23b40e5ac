#pragma once

#include "formats/dds/legacy_format.hpp"

namespace mipfs::dds {

/// With the DX10 extension.
inline constexpr size_t longest_header = 148;

struct Header {
  TextureInfo info;
  size_t size = 0;  ///< the pixels follow it
  bool premultiplied = false;
  std::optional<Masks> widened_from{};

  /// What the pixels take in the file.
  uint64_t stored_bytes() const {
    return widened_from ? info.total_bytes() / 4 * (widened_from->bits / 8) : info.total_bytes();
  }
};

bool starts_like_dds(Bytes start);

/// Parses the start of a file, and checks that the file is long enough for its pixels.
/// Fields that writers often get wrong, and that the layout does not depend on, are ignored.
Header read_header(Bytes start, uint64_t file_size);

}  // namespace mipfs::dds
