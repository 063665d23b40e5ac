#pragma once

#include <vector>

#include "formats/core/bytes.hpp"
#include "formats/texture/pixel_format.hpp"

namespace mipfs::testing {

/// Whether the tests were built with Mesa's off-screen OpenGL.
bool has_mesa();

/// What a shader would see in a texture of blocks: R, G, B and A for each pixel, with no gamma applied.
std::vector<float> decode_with_mesa(const PixelFormat& format, Bytes blocks, uint32_t width, uint32_t height);

}  // namespace mipfs::testing
