#include "formats/texture/texture.hpp"

#include <bit>

#include "formats/core/error.hpp"
#include "formats/core/limits.hpp"

namespace mipfs {
namespace {

bool shape_fits(const TextureInfo& info) {
  switch (info.shape) {
    case Shape::flat:
      return info.layers == 1 && info.depth == 1;
    case Shape::array:
      return info.layers > 1 && info.depth == 1;
    case Shape::cube:
      return info.layers % 6 == 0 && info.depth == 1;
    case Shape::volume:
      return info.layers == 1;
  }
  return false;
}

}  // namespace

std::string_view name_of(Shape shape) {
  constexpr std::array<std::string_view, 4> names{"2d", "array", "cube", "volume"};
  return shape <= Shape::volume ? names[static_cast<size_t>(shape)] : "unknown";
}

std::string remap_note(const Swizzle& swizzle) {
  if (swizzle == no_swizzle) return {};
  std::string note = "remap=";
  for (const Pick pick : swizzle) note += std::string_view("rgba01").at(static_cast<size_t>(pick));
  return note;
}

void TextureInfo::check() const {
  require(width > 0 && height > 0 && depth > 0 && layers > 0,
          "a dimension is 0: {}x{} pixels, depth {}, {} layers", width, height, depth, layers);
  require(width <= max_side && height <= max_side, "{}x{} pixels is past the limit of {} a side", width,
          height, max_side);
  require(layers <= max_layers && depth <= max_layers, "{} layers or slices are past the limit of {}",
          std::max(layers, depth), max_layers);
  require(shape_fits(*this), "a {} texture cannot have {} layers and depth {}", name_of(shape), layers,
          depth);
  const uint32_t most = full_chain(width, height, depth);
  require(mips >= 1 && mips <= most, "{} mips, where {}x{} pixels can have 1 to {}", mips, width, height,
          most);
  require(std::ranges::max(swizzle) <= Pick::one, "the channel order is invalid");
  require(total_bytes() <= max_decoded_bytes, "{} bytes of pixels are past the limit of 2 GiB",
          total_bytes());
}

uint64_t TextureInfo::slice_bytes(uint32_t level) const {
  return format().surface_bytes(level_width(level), level_height(level));
}

uint64_t TextureInfo::chain_bytes(uint32_t levels) const {
  const PixelFormat& pixel_format = format();
  uint64_t total = 0;
  for (uint32_t level = 0; level < levels; ++level) {
    total += pixel_format.surface_bytes(level_width(level), level_height(level)) * level_depth(level);
  }
  return total;
}

TextureInfo TextureInfo::level(uint32_t level) const {
  return {.dxgi = dxgi,
          .width = level_width(level),
          .height = level_height(level),
          .shape = level_depth(level) > 1 ? Shape::volume : Shape::flat,
          .depth = level_depth(level),
          .swizzle = swizzle};
}

uint32_t full_chain(uint32_t width, uint32_t height, uint32_t depth) {
  return static_cast<uint32_t>(std::bit_width(std::max({width, height, depth})));
}

SourcePtr regroup_by_layer(const TextureInfo& info, std::span<const Range> levels) {
  require(levels.size() == info.mips, "{} levels are stored, not {}", levels.size(), info.mips);
  std::vector<Range> ranges;
  ranges.reserve(size_t{info.layers} * info.mips);
  for (uint32_t layer = 0; layer < info.layers; ++layer) {
    for (uint32_t level = 0; level < info.mips; ++level) {
      const uint64_t size = info.level_bytes(level);
      const Range& stored = levels[level];
      require(stored.size == size * info.layers, "level {} has {} bytes, not {}", level, stored.size,
              size * info.layers);
      ranges.push_back({stored.source, stored.offset + layer * size, size});
    }
  }
  return join(std::move(ranges));
}

}  // namespace mipfs
