#include "formats/images/thumbnail.hpp"

#include "formats/images/png.hpp"
#include "formats/images/tone_map.hpp"

namespace mipfs {
namespace {

/// Each pixel of the thumbnail is the mean of a square of `factor` pixels a side in `level`.
struct Plan {
  uint32_t level = 0;
  uint32_t factor = 1;
  PictureLayout layout{};
};

Plan plan_for(const TextureInfo& info) {
  const auto factor_of = [&](uint32_t level) {
    return ceil_div(std::max(info.level_width(level), info.level_height(level)), thumbnail_side);
  };
  Plan plan;
  while (plan.level + 1 < info.mips && factor_of(plan.level) > 1) ++plan.level;
  plan.factor = factor_of(plan.level);
  plan.layout = rgba_layout(info, plan.level, Sample::u8);
  plan.layout.width = ceil_div(plan.layout.width, plan.factor);
  plan.layout.height = ceil_div(plan.layout.height, plan.factor);
  plan.layout.channels = 3;
  return plan;
}

Swizzle visible_swizzle(const TextureInfo& info) {
  const auto [red, green, blue, alpha] = info.swizzle;
  const PixelFormat& format = info.format();
  const bool has_colour = is_stored(red, format) || is_stored(green, format) || is_stored(blue, format);
  return has_colour ? info.swizzle : Swizzle{alpha, alpha, alpha, Pick::one};
}

/// Sums rows of 8-bit RGBA, and gives their means over runs of `factor` columns as RGB.
class BoxFilter {
 public:
  BoxFilter(uint32_t width, uint32_t factor)
      : width_(width), factor_(factor), sums_(ceil_div(width, factor)) {}

  void add(const uint8_t* rgba) {
    uint32_t x = 0;
    for (auto& [red, green, blue] : sums_) {
      // Two channels to a word: the factor is at most 128, so each sum fits in 16 bits.
      uint32_t red_blue = 0;
      uint32_t green_alpha = 0;
      for (const uint32_t end = std::min(width_, x + factor_); x < end; ++x) {
        const auto pixel = load<uint32_t>(rgba + 4 * x);
        red_blue += pixel & 0x00FF00FF;
        green_alpha += pixel >> 8 & 0x00FF00FF;
      }
      red += red_blue & 0xFFFF;
      green += green_alpha & 0xFFFF;
      blue += red_blue >> 16;
    }
  }

  /// Of the `rows` that were added since the last call.
  void take(uint32_t rows, uint8_t* rgb) {
    for (uint32_t cell = 0; cell < sums_.size(); ++cell) {
      const uint32_t count = rows * std::min(factor_, width_ - cell * factor_);
      for (uint32_t& sum : sums_[cell]) {
        // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): every cell has a row and a column
        *rgb++ = static_cast<uint8_t>((std::exchange(sum, 0) + count / 2) / count);
      }
    }
  }

 private:
  uint32_t width_;
  uint32_t factor_;
  std::vector<std::array<uint32_t, 3>> sums_;
};

/// Decodes `count` rows of the thumbnail, holding only a strip of the source at a time.
void shrink(const Picture& source, uint32_t factor, uint32_t first, uint32_t count, PixelRows out) {
  const PictureLayout& layout = source.layout;
  const size_t pitch = layout.row_bytes();
  const uint32_t strip_rows = source.rows_in(64 << 10, pitch);
  const uint32_t end = std::min(layout.height, (first + count) * factor);
  Buffer strip(pitch * strip_rows);
  BoxFilter filter(layout.width, factor);

  for (uint32_t top = first * factor; top < end; top += strip_rows) {
    const uint32_t rows = std::min(strip_rows, end - top);
    source.decode(top, rows, {strip.data(), static_cast<ptrdiff_t>(pitch)});
    for (uint32_t y = top; y < top + rows; ++y) {
      uint8_t* row = strip.data() + (y - top) * pitch;
      if (layout.sample != Sample::u8) tone_map(layout.sample, {row, pitch});
      filter.add(row);
      const uint32_t added = y % factor + 1;
      if (added == factor || y + 1 == end) filter.take(added, row_at(out, y / factor - first));
    }
  }
}

}  // namespace

uint64_t thumbnail_size(const TextureInfo& info) { return png_size(plan_for(info).layout); }

SourcePtr thumbnail_file(const Texture& texture, bool flip) {
  const Plan plan = plan_for(texture.info);
  const PixelFormat& format = texture.info.format();
  Texture visible = texture;
  visible.info.swizzle = visible_swizzle(texture.info);
  const Picture source =
      rgba_picture(visible, 0, plan.level, format.is_float() ? natural_sample(format) : Sample::u8);
  const auto decode = [source, factor = plan.factor](uint32_t first, uint32_t count, PixelRows out) {
    shrink(source, factor, first, count, out);
  };
  return png_file({plan.layout, source.stored, decode, source.row_step}, flip);
}

}  // namespace mipfs
