#include "formats/pixels/decode.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "formats/pixels/kernels.hpp"

namespace mipfs {
namespace {

void decode_elements(const PixelFormat& format, const uint8_t* elements, size_t count, PixelRows out) {
  switch (format.coding) {
    case Coding::plain:
      kernels::decode_plain(format, elements, count, out.first);
      break;
    case Coding::bc6h:
      kernels::decode_bc6h(format.number == Number::sfloat, elements, count, out);
      break;
    case Coding::bc7:
      kernels::decode_bc7(elements, count, out);
      break;
    default:
      kernels::decode_bc1_to_bc5(format, elements, count, out);
  }
}

/// Decodes what a kernel cannot do in place: partial blocks, the end of the input, and narrowed pixels.
class Staging {
 public:
  static constexpr uint32_t max_width = 128;

  Staging(const PixelFormat& format, Sample sample)
      : format_(format), natural_(natural_sample(format)), wanted_(sample) {}

  /// `elements` starts at the first element wanted, and `height` is at most one element's.
  void decode(Bytes elements, uint32_t width, uint32_t height, PixelRows out) {
    const uint32_t padded_width = round_up(width, kernels::pixel_step);
    const size_t bytes_read = format_.row_bytes(padded_width) + kernels::overread;
    if (elements.size() < bytes_read) {
      std::memset(input_.data(), 0, bytes_read);
      std::memcpy(input_.data(), elements.data(), elements.size());
      elements = input_;
    }
    decode_elements(format_, elements.data(), format_.elements(padded_width), {output_.data(), pitch});
    for (uint32_t y = 0; y < height; ++y) {
      uint8_t* row = output_.data() + y * pitch;
      if (wanted_ != natural_) kernels::narrow_to_u8(natural_, row, padded_width);
      std::memcpy(out.first + y * out.pitch, row, 4 * bytes_in(wanted_) * width);
    }
  }

 private:
  static constexpr ptrdiff_t pitch = max_width * 4 * sizeof(float);

  const PixelFormat& format_;
  Sample natural_;
  Sample wanted_;
  std::array<uint8_t, pitch + kernels::overread> input_;
  alignas(64) std::array<uint8_t, 4 * pitch> output_;
};

/// How many pixels at the left of a row a kernel can decode without reading or writing too far.
uint32_t direct_width(const PixelFormat& format, size_t bytes_left, uint32_t width) {
  const size_t readable = (bytes_left - std::min(bytes_left, kernels::overread)) / format.element_bytes;
  const auto pixels = static_cast<uint32_t>(std::min<size_t>(width, readable * format.edge()));
  return pixels - pixels % kernels::pixel_step;
}

}  // namespace

Sample natural_sample(const PixelFormat& format) {
  const uint8_t bits = std::ranges::max(format.rgba, {}, &Channel::bits).bits;
  if (format.is_float()) return bits > 16 ? Sample::f32 : Sample::f16;
  return bits > 8 ? Sample::u16 : Sample::u8;
}

void decode_pixels(const PixelFormat& format, Bytes elements, uint32_t width, uint32_t height, Sample sample,
                   PixelRows out) {
  const bool is_natural = sample == natural_sample(format);
  if (!is_natural && sample != Sample::u8) throw std::invalid_argument("the sample does not suit the format");
  if (elements.size() != format.surface_bytes(width, height))
    throw std::invalid_argument("the elements do not match the picture's size");

  Staging staging(format, sample);
  for (uint32_t y = 0; y < height; y += format.edge()) {
    const uint32_t rows = std::min(format.edge(), height - y);
    uint8_t* const first = out.first + y * out.pitch;
    uint32_t x = is_natural && rows == format.edge() ? direct_width(format, elements.size(), width) : 0;
    if (x != 0) decode_elements(format, elements.data(), format.elements(x), {first, out.pitch});
    for (; x < width; x += Staging::max_width) {
      staging.decode(elements.subspan(format.row_bytes(x)), std::min(Staging::max_width, width - x), rows,
                     {first + 4 * bytes_in(sample) * x, out.pitch});
    }
    elements = elements.subspan(format.row_bytes(width));
  }
}

}  // namespace mipfs
