#pragma once

#include "formats/core/byte_writer.hpp"

// Image files through libpng and OpenEXR. Both readers throw on any error or warning.
namespace mipfs::testing {

struct Image {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t bits = 0;       ///< of each channel
  bool has_alpha = false;  ///< in the file
  bool srgb = false;
  ByteVector rgba{};  ///< in the machine's byte order, with opaque alpha if the file has none
};

/// Palettes and grey become RGB.
Image read_png(Bytes file);
Image read_exr(Bytes file);

/// The rows in reverse order.
ByteVector upside_down(const Image& image);

}  // namespace mipfs::testing
