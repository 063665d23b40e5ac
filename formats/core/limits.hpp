#pragma once

#include <cstdint>

// Past these, an entry is a problem row before anything is allocated for it.
namespace mipfs {

inline constexpr uint32_t max_side = 32768;
inline constexpr uint32_t max_layers = 2048;  ///< faces and volume slices too
inline constexpr uint64_t max_decoded_bytes = uint64_t{2} << 30;

}  // namespace mipfs
