#pragma once

#include <vector>

#include "formats/anvil/block_source.hpp"
#include "formats/texture/texture.hpp"

namespace mipfs::anvil {

/// Where a texture's pixels lie.
struct Locator {
  struct Piece {
    FileId file;
    Extent extent;
  };

  LayerOrder order = LayerOrder::unknown;
  /// One for each level that is stored apart, then one for all the others.
  std::vector<Piece> pieces{};

  ByteVector bytes() const;
  static Locator parse(Bytes bytes);

  /// The pixels in DDS order. It does no I/O.
  SourcePtr open(const TextureInfo& info, Storage& storage) const;
};

}  // namespace mipfs::anvil
