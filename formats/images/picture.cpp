#include "formats/images/picture.hpp"

#include "formats/core/error.hpp"

namespace mipfs {
namespace {

/// The kernel turns a short read at the start of a file into a request for this much.
constexpr uint32_t header_request = 16 << 10;
/// For a smaller texture, the padding would cost more than the decoding that it saves.
constexpr uint64_t fewest_pixels_to_pad = 512 * 256;

template <typename T>
void swizzle_row(uint8_t* row, uint32_t width, Swizzle swizzle, T zero, T one) {
  std::array<T, 6> picks{0, 0, 0, 0, zero, one};
  const auto pick = [&](size_t channel) { return picks[static_cast<size_t>(swizzle[channel])]; };
  for (uint32_t x = 0; x < width; ++x, row += 4 * sizeof(T)) {
    std::memcpy(picks.data(), row, 4 * sizeof(T));
    store(row, std::array{pick(0), pick(1), pick(2), pick(3)});
  }
}

void swizzle_row(uint8_t* row, const TextureInfo& info, Sample sample) {
  const bool is_signed = info.format().number == Number::snorm;
  switch (sample) {
    case Sample::u8:
      swizzle_row<uint8_t>(row, info.width, info.swizzle, is_signed ? 0x80 : 0, 0xFF);
      break;
    case Sample::u16:
      swizzle_row<uint16_t>(row, info.width, info.swizzle, is_signed ? 0x8000 : 0, 0xFFFF);
      break;
    case Sample::f16:
      swizzle_row<uint16_t>(row, info.width, info.swizzle, 0, 0x3C00);
      break;
    case Sample::f32:
      swizzle_row<uint32_t>(row, info.width, info.swizzle, 0, std::bit_cast<uint32_t>(1.0F));
      break;
  }
}

}  // namespace

bool is_stored(Pick pick, const PixelFormat& format) {
  return pick <= Pick::alpha && format.rgba[static_cast<size_t>(pick)].bits != 0;
}

PictureLayout rgba_layout(const TextureInfo& info, uint32_t level, Sample sample) {
  return {.width = info.level_width(level),
          .height = info.level_height(level),
          .sample = sample,
          .srgb = info.format().is_srgb(),
          .pixels_from = uint64_t{info.width} * info.height >= fewest_pixels_to_pad ? header_request : 0};
}

Picture rgba_picture(const Texture& texture, uint32_t index, uint32_t level, Sample sample) {
  const TextureInfo info = texture.info.level(level);
  const uint32_t layer = index / info.depth;
  require(layer < texture.info.layers, "the texture has no picture {}", index);
  const uint64_t size = info.slice_bytes(0);
  const SourcePtr stored =
      slice(texture.pixels, texture.info.level_offset(layer, level) + index % info.depth * size, size);

  const auto decode = [info, stored, sample](uint32_t first, uint32_t count, PixelRows out) {
    const PixelFormat& format = info.format();
    const SharedBytes elements =
        stored->view(format.surface_bytes(info.width, first), format.surface_bytes(info.width, count));
    decode_pixels(format, elements.bytes(), info.width, count, sample, out);
    if (info.swizzle == no_swizzle) return;
    for (uint32_t y = 0; y < count; ++y) swizzle_row(row_at(out, y), info, sample);
  };
  return {rgba_layout(texture.info, level, sample), stored, decode, info.format().edge()};
}

}  // namespace mipfs
