#pragma once

#include "formats/core/byte_source.hpp"

namespace mipfs::tiling {

/// Turns each stored word into little-endian pixels of a format that DDS has.
enum class Conversion : uint8_t {
  none,
  swap_16,      ///< reverses each 2 bytes
  swap_32,      ///< reverses each 4 bytes
  swap_halves,  ///< exchanges the halves of each 4 bytes
  // The rest are named as the big-endian word, from its top bit down.
  r5g5b5a1,  ///< to B5G5R5A1
  x1r5g5b5,  ///< to opaque B5G5R5A1
  d24x8,     ///< to R24X8
  r6g5b5,    ///< to opaque B8G8R8A8
  b8r8g8r8,  ///< to two opaque B8G8R8A8 pixels, which share green and blue
  r8b8r8g8,  ///< likewise
};

struct WordSizes {
  uint32_t stored = 1;
  uint32_t converted = 1;
};

WordSizes word_sizes(Conversion conversion);

/// Converts as it is read. Bytes at the end that make no whole word are left out.
SourcePtr convert(SourcePtr stored, Conversion conversion);

}  // namespace mipfs::tiling
