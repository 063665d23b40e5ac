#pragma once

#include <functional>

#include "tests/fixtures/made_texture.hpp"
#include "tests/fixtures/picture.hpp"

// Turns formulas into textures.
namespace mipfs::testing {

/// The colour at a point. Both coordinates run from 0 to 1, from the top left.
using Painter = std::function<Rgba(float u, float v)>;

/// With a full chain of mips, each averaged from the one above. Six painters make a cube.
MadeTexture paint(Dxgi dxgi, uint32_t width, uint32_t height, const std::vector<Painter>& layers);

Rgba mix(const Rgba& from, const Rgba& to, float share);

/// Scales the colour and keeps the alpha.
Rgba shade(const Rgba& colour, float light);

/// 0 at `from` and before, 1 at `to` and beyond, and smooth between. They may be in either order.
float ramp(float from, float to, float value);

/// How far `value` is from the nearest whole number: 0 to 0.5.
float from_whole(float value);

/// Smooth noise from 0 to 1, with features one unit wide, and of half the size in each further octave.
float clouds(float x, float y, int octaves);

}  // namespace mipfs::testing
