#pragma once

#include <functional>

#include "formats/pixels/decode.hpp"
#include "formats/texture/texture.hpp"

namespace mipfs {

/// All that the size and the header of an image file depend on.
struct PictureLayout {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t channels = 4;  ///< R, G, B and perhaps A
  Sample sample = Sample::u8;
  bool srgb = false;
  /// The file pads its header so that no pixel lies before this offset.
  uint32_t pixels_from = 0;

  size_t row_bytes() const { return size_t{width} * channels * bytes_in(sample); }

  /// How many pieces of `unit` bytes a header of this size needs to reach `pixels_from`.
  size_t padding_units(size_t header_size, size_t unit) const {
    return ceil_div(std::max<size_t>(pixels_from, header_size) - header_size, unit);
  }
};

/// A flat picture whose rows are decoded on demand, by any number of threads.
struct Picture {
  PictureLayout layout;
  SourcePtr stored;  ///< what it is decoded from
  /// Decodes `count` rows. They start at a multiple of `row_step`, and end at one or at the bottom.
  std::function<void(uint32_t first, uint32_t count, PixelRows out)> decode;
  uint32_t row_step = 1;

  /// A number of rows that can be decoded together, and that take about `bytes` at this pitch.
  uint32_t rows_in(size_t bytes, size_t pitch) const {
    return round_up(static_cast<uint32_t>(std::max<size_t>(1, bytes / pitch)), row_step);
  }
};

inline uint8_t* row_at(PixelRows rows, uint32_t index) { return rows.first + rows.pitch * ptrdiff_t{index}; }

/// The layers, faces or volume slices of the top level.
inline uint32_t picture_count(const TextureInfo& info) { return info.layers * info.depth; }

/// Whether the pick takes a channel that the format stores, rather than a constant.
bool is_stored(Pick pick, const PixelFormat& format);

PictureLayout rgba_layout(const TextureInfo& info, uint32_t level, Sample sample);

/// One layer, face or slice of a level as RGBA, with the texture's swizzle applied.
Picture rgba_picture(const Texture& texture, uint32_t index, uint32_t level, Sample sample);

}  // namespace mipfs
