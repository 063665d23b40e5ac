#pragma once

#include "formats/pixels/decode.hpp"

namespace mipfs {

/// Turns `f16` or `f32` samples into bytes for display, in place at the start of `samples`:
/// `x / (1 + x)`, encoded as sRGB. Negative values and NaN are black.
void tone_map(Sample sample, MutableBytes samples);

}  // namespace mipfs
