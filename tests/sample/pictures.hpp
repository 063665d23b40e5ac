#pragma once

#include "tests/sample/canvas.hpp"

// The art of the sample install.
namespace mipfs::testing {

/// Metallic paint with two racing stripes.
Painter car_paint(const Rgba& body, const Rgba& stripes);
Rgba carbon_weave(float u, float v);
Rgba wheel(float u, float v);
Rgba dial(float u, float v);
/// Dark in the grooves.
Rgba tyre_occlusion(float u, float v);
Rgba tyre_normals(float u, float v);

// These have a transparent ground.
Rgba flames(float u, float v);
Rgba chequered_flag(float u, float v);
Rgba star_roundel(float u, float v);
Rgba sunset_badge(float u, float v);

Rgba road(float u, float v);
Rgba kerb(float u, float v);
Rgba cobbles(float u, float v);

/// The six faces of a cube, in linear light that goes far above 1. `sun_height` runs from 0 to 1.
std::vector<Painter> sky(float sun_height);

}  // namespace mipfs::testing
