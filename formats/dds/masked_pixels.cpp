#include "formats/dds/masked_pixels.hpp"

#include <algorithm>

#include "formats/core/error.hpp"

namespace mipfs::dds {
namespace {

int shift_of(uint32_t mask) { return mask == 0 ? 0 : std::countr_zero(mask); }

/// Takes one channel out of a pixel and stretches it to 8 bits.
class ChannelReader {
 public:
  ChannelReader(uint32_t mask, uint8_t absent) : shift_(shift_of(mask)), most_(mask >> shift_) {
    widened_[0] = most_ == 0 ? absent : 0;
    for (uint32_t value = 1; value <= most_; ++value) {
      widened_[value] = static_cast<uint8_t>((value * 255 + most_ / 2) / most_);
    }
  }

  uint8_t operator()(uint32_t pixel) const { return widened_[pixel >> shift_ & most_]; }

 private:
  int shift_;
  uint32_t most_;
  std::array<uint8_t, 256> widened_{};
};

class WidenedSource final : public ByteSource {
 public:
  WidenedSource(SourcePtr pixels, const Masks& masks)
      : ByteSource(pixels->size() / (masks.bits / 8) * 4),
        pixels_(std::move(pixels)),
        pixel_bytes_(masks.bits / 8),
        bgra_{{{masks.rgba[2], 0}, {masks.rgba[1], 0}, {masks.rgba[0], 0}, {masks.rgba[3], 255}}} {}

  void verify() const override { pixels_->verify(); }
  void prepare() const override { pixels_->prepare(); }
  void release() const override { pixels_->release(); }
  std::string origin(uint64_t offset) const override { return pixels_->origin(offset / 4 * pixel_bytes_); }

 private:
  void read_range(uint64_t offset, MutableBytes out) const override {
    std::ranges::copy(view_range(offset, out.size()), out.begin());
  }

  SharedBytes view_range(uint64_t offset, size_t size) const override {
    const size_t count = ceil_div(offset % 4 + size, 4);
    const SharedBytes stored = pixels_->view(offset / 4 * pixel_bytes_, count * pixel_bytes_);
    Buffer widened(count * 4);
    uint8_t* out = widened.data();
    for (const uint8_t* in = stored.begin(); in != stored.end();) {
      uint32_t pixel = 0;
      for (uint32_t byte = 0; byte < pixel_bytes_; ++byte) pixel |= uint32_t{*in++} << (8 * byte);
      for (const ChannelReader& channel : bgra_) *out++ = channel(pixel);
    }
    return SharedBytes(std::move(widened)).slice(offset % 4, size);
  }

  SourcePtr pixels_;
  uint32_t pixel_bytes_;
  std::array<ChannelReader, 4> bgra_;
};

}  // namespace

void require_widenable(const Masks& masks) {
  const auto is_run = [&](uint32_t mask) {
    const uint32_t most = mask >> shift_of(mask);
    return most <= 255 && std::has_single_bit(most + 1) && uint64_t{mask} >> masks.bits == 0;
  };
  const auto [red, green, blue, alpha] = masks.rgba;
  require(masks.bits % 8 == 0 && masks.bits <= 32 && (red | green | blue | alpha) != 0 &&
              std::ranges::all_of(masks.rgba, is_run),
          "{}-bit pixels with the masks R {:#x}, G {:#x}, B {:#x}, A {:#x} are not supported", masks.bits,
          red, green, blue, alpha);
}

SourcePtr widen_to_bgra8(SourcePtr pixels, const Masks& masks) {
  require_widenable(masks);
  return std::make_shared<WidenedSource>(std::move(pixels), masks);
}

}  // namespace mipfs::dds
