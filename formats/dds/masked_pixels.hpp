#pragma once

#include <array>

#include "formats/core/byte_source.hpp"

namespace mipfs::dds {

/// A pixel as a legacy header describes it: its size, and the bits that each channel takes.
struct Masks {
  uint32_t bits = 0;
  std::array<uint32_t, 4> rgba{};  ///< 0 for an absent channel

  bool operator==(const Masks&) const = default;
};

/// Throws unless the pixel has 1 to 4 bytes, and each mask is one run of at most 8 bits within them.
void require_widenable(const Masks& masks);

/// The pixels as B8G8R8A8, for layouts that DXGI lacks, such as 24-bit RGB. Absent alpha is opaque.
SourcePtr widen_to_bgra8(SourcePtr pixels, const Masks& masks);

}  // namespace mipfs::dds
