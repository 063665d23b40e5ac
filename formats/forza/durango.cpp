#include "formats/forza/durango.hpp"

namespace mipfs::forza {
namespace {

constexpr uint32_t mode_1d_thin = 13;
constexpr uint32_t mode_2d_thin = 14;
constexpr uint32_t macro_tile_columns = 64;
constexpr uint32_t macro_tile_rows = 32;

tiling::Layout layout_of(const TextureInfo& whole, uint32_t mode, uint32_t level) {
  const PixelFormat& format = whole.format();
  uint32_t columns = format.elements(whole.width);
  uint32_t rows = format.elements(whole.level_height(level));
  if (whole.mips > 1) {
    columns = std::max(1U, std::bit_ceil(columns) >> level);
    rows = std::bit_ceil(rows);
  }
  // Later levels drop to the simpler mode once they no longer fill a macro tile.
  if (mode == mode_2d_thin && (level == 0 || (columns >= macro_tile_columns && rows >= macro_tile_rows))) {
    return tiling::durango_2d_thin(round_up(columns, macro_tile_columns), round_up(rows, macro_tile_rows));
  }
  columns = round_up(columns, 8);
  rows = round_up(rows, 8);
  while (uint64_t{columns} * rows * format.element_bytes % 256 != 0) columns += 8;
  return tiling::durango_1d_thin(format.element_bytes, columns, rows);
}

struct Placement {
  std::vector<tiling::StoredLevel> levels;
  uint64_t size = 0;
};

/// `count` levels of `whole`, from `first` on. Levels are outermost, with their slices inside.
Placement place(const TextureInfo& whole, uint32_t mode, uint32_t first, uint32_t count) {
  const uint32_t slots = whole.mips > 1 ? std::bit_ceil(whole.layers) : whole.layers;
  Placement placement;
  for (uint32_t level = first; level < first + count; ++level) {
    const tiling::Layout layout = layout_of(whole, mode, level);
    placement.levels.push_back({layout, placement.size, layout.size});
    placement.size += slots * layout.size;
  }
  return placement;
}

/// Where the last element in use ends. It lies in the last band, but not always in the last tile.
uint64_t used_size(const TextureInfo& info, const tiling::Layout& layout) {
  const uint32_t columns = info.format().elements(info.width);
  const uint32_t rows = info.format().elements(info.height);
  uint64_t last = 0;
  for (uint32_t y = (rows - 1) / layout.band_rows * layout.band_rows; y < rows; y += tiling::tile_side) {
    for (uint32_t x = 0; x < columns; x += tiling::tile_side) {
      last = std::max(last, layout.address(std::min(x + tiling::tile_side, columns) - 1,
                                           std::min(y + tiling::tile_side, rows) - 1, 0));
    }
  }
  return last + info.format().element_bytes;
}

void require_known_mode(const TextureInfo& info, uint32_t mode) {
  if (mode == mode_1d_thin) return;
  require(mode == mode_2d_thin, "Xbox One tile mode {} is not supported", mode);
  require(info.format().element_bytes == 16 && info.layers == 1,
          "Xbox One tile mode 14 is known only for one slice of 16-byte elements, not for {} of {}",
          info.layers, info.format().name);
  require(info.mips == 1 || (std::has_single_bit(info.width) && std::has_single_bit(info.height)),
          "the mips of Xbox One tile mode 14 are known only for sides that are powers of two, not for {}x{}",
          info.width, info.height);
}

/// Whether `part` is the stretch of `whole` that starts at level `first`.
bool is_part_of(const TextureInfo& part, const TextureInfo& whole, uint32_t first) {
  return first + part.mips <= whole.mips && whole.mips <= full_chain(whole.width, whole.height) &&
         part.width == whole.level_width(first) && part.height == whole.level_height(first) &&
         part.layers == whole.layers;
}

std::vector<tiling::StoredLevel> place_levels(const TextureInfo& info, const TextureInfo& whole,
                                              uint32_t first, uint32_t mode, uint32_t data_size) {
  require_known_mode(info, mode);
  // A part of a split texture is padded as the whole is. For sides that are not powers of two that has
  // not been confirmed, so its own size gets a turn as well.
  if (whole != info && is_part_of(info, whole, first)) {
    Placement part = place(whole, mode, first, info.mips);
    if (part.size == data_size) return std::move(part.levels);
  }
  Placement own = place(info, mode, 0, info.mips);
  // Mod tools differ in how much padding they put after the last element.
  const bool any_padding = mode == mode_2d_thin && info.mips == 1;
  require(data_size == own.size || (any_padding && data_size >= used_size(info, own.levels[0].layout)),
          "in tile mode {}, {} mips of {}x{} {} take {} bytes, but the blob has {}", mode, info.mips,
          info.width, info.height, info.format().name, own.size, data_size);
  return std::move(own.levels);
}

}  // namespace

DurangoHeader read_durango_header(Bytes header, uint32_t data_size) {
  Cursor in(header, "the Xbox One texture header");
  DurangoHeader result;
  result.guid = read_guid(in);
  TextureInfo& info = result.info;
  TextureInfo whole;
  for (TextureInfo* size : {&info, &whole}) {
    size->width = in.u16();
    size->height = in.u16();
    size->layers = in.u16();
  }
  info.mips = in.u8();
  whole.mips = in.u8();
  const uint32_t first_level = in.u8();
  const auto bits = [word = in.u32()](unsigned shift, unsigned count) {
    return word >> shift & ((1U << count) - 1);
  };

  require(bits(26, 1) == 0, "the tiling of Xbox One volumes is not supported");
  info.dxgi = whole.dxgi = format_for(bits(5, 6), bits(11, 6), bits(20, 3));
  if (info.layers > 1) info.shape = Shape::array;
  if (bits(25, 1) != 0) info.shape = Shape::cube;
  whole.shape = info.shape;
  info.check();
  result.addressing = bits(23, 2);
  result.premultiplied = bits(27, 1) != 0;
  result.levels = place_levels(info, whole, first_level, bits(0, 5), data_size);
  require(bits(11, 6) == 0 || data_size >= result.levels[0].layout.size,
          "transcoded pixels are not supported: the blob has only {} bytes", data_size);
  return result;
}

}  // namespace mipfs::forza
