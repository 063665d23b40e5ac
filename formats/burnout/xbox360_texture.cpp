// The Xbox 360's header: Direct3D's bookkeeping, and then the GPU's texture fetch constant.
#include "formats/burnout/stored_texture.hpp"

namespace mipfs::burnout {
namespace {

using tiling::Conversion;

enum class Dimension : uint8_t { line, flat, volume, cube };

class FetchConstant {
 public:
  explicit FetchConstant(Bytes header) {
    Cursor in = Cursor(header, "the texture's header", std::endian::big).at(0x1C);
    for (uint32_t& word : words_) word = in.u32();
  }

  uint32_t type() const { return bits(0, 0, 2); }
  uint32_t sign_mode() const { return bits(0, 2, 2); }    // of the first component
  uint32_t pitch() const { return 32 * bits(0, 22, 9); }  // in pixels
  bool is_tiled() const { return bits(0, 31, 1) != 0; }
  uint32_t format() const { return bits(1, 0, 6); }
  uint32_t endian_mode() const { return bits(1, 6, 2); }
  bool is_stacked() const { return bits(1, 10, 1) != 0; }
  /// How the word is divided depends on the dimension.
  uint32_t side(unsigned shift, unsigned count) const { return bits(2, shift, count) + 1; }
  /// 0 to 3 for the stored components from the low bits up, 4 for zero and 5 for one.
  uint32_t source_of(unsigned output) const { return bits(3, 1 + 3 * output, 3); }
  uint32_t mips() const { return bits(4, 6, 4) + 1; }
  Dimension dimension() const { return static_cast<Dimension>(bits(5, 9, 2)); }
  bool packs_mips() const { return bits(5, 11, 1) != 0; }

 private:
  uint32_t bits(size_t word, unsigned shift, unsigned count) const {
    return words_[word] >> shift & ((1U << count) - 1);
  }

  std::array<uint32_t, 6> words_{};
};

Dxgi dxgi_with_code(uint32_t code) {
  using enum Dxgi;
  constexpr auto formats = std::to_array<std::pair<uint32_t, Dxgi>>({
      {2, r8_unorm},      {3, b5g5r5a1_unorm}, {4, b5g6r5_unorm},   {6, rgba8_unorm},   {7, rgb10a2_unorm},
      {8, r8_unorm},      {9, r8_unorm},       {10, rg8_unorm},     {14, rgba8_unorm},  {15, bgra4_unorm},
      {18, bc1_unorm},    {19, bc2_unorm},     {20, bc3_unorm},     {24, r16_unorm},    {25, rg16_unorm},
      {26, rgba16_unorm}, {30, r16_float},     {31, rg16_float},    {32, rgba16_float}, {36, r32_float},
      {37, rg32_float},   {38, rgba32_float},  {49, bc5_unorm},     {50, rgba8_unorm},  {51, bc1_unorm},
      {52, bc2_unorm},    {53, bc3_unorm},     {54, rgb10a2_unorm}, {59, bc4_unorm},
  });
  for (const auto& [known, dxgi] : formats) {
    if (known == code) return dxgi;
  }
  fail("Xbox 360 texture format {} is not supported", code);
}

/// The format that comes closest to the header's channel order.
Dxgi dxgi_of(const FetchConstant& fetch) {
  constexpr uint32_t first = 0;
  constexpr uint32_t third = 2;
  constexpr uint32_t zero = 4;
  constexpr uint32_t one = 5;
  const Dxgi dxgi = dxgi_with_code(fetch.format());
  if (dxgi == Dxgi::rgba8_unorm && fetch.source_of(0) == third && fetch.source_of(2) == first) {
    return fetch.source_of(3) == one ? Dxgi::bgrx8_unorm : Dxgi::bgra8_unorm;
  }
  const bool has_colour = std::min({fetch.source_of(0), fetch.source_of(1), fetch.source_of(2)}) < zero;
  return dxgi == Dxgi::r8_unorm && !has_colour && fetch.source_of(3) == first ? Dxgi::a8_unorm : dxgi;
}

/// What is left of the header's channel order once `format` has named the stored components.
Swizzle swizzle_of(const FetchConstant& fetch, const PixelFormat& format) {
  using enum Pick;
  std::array sources{red, green, blue, alpha, zero, one};
  if (format.rgba[0].shift > format.rgba[2].shift) std::swap(sources[0], sources[2]);
  if (format.dxgi == Dxgi::a8_unorm) sources[0] = alpha;
  Swizzle swizzle{};
  for (unsigned output = 0; output < swizzle.size(); ++output) {
    const uint32_t source = fetch.source_of(output);
    require(source < sources.size(), "channel source {} is unknown", source);
    swizzle[output] = sources[source];
  }
  return swizzle;
}

TextureInfo read_info(const FetchConstant& fetch) {
  require(fetch.type() == 2, "the header describes GPU resource type {}, not a texture", fetch.type());
  TextureInfo info{dxgi_of(fetch), fetch.side(0, 13), fetch.side(13, 13), fetch.mips()};
  switch (fetch.dimension()) {
    case Dimension::line:
      require(!fetch.is_tiled(), "the tiling of a one-dimensional texture is not known");
      info.width = fetch.side(0, 24);
      info.height = 1;
      break;
    case Dimension::flat:
      info.layers = fetch.is_stacked() ? fetch.side(26, 6) : 1;
      if (info.layers > 1) info.shape = Shape::array;
      break;
    case Dimension::volume:
      info = {info.dxgi, fetch.side(0, 11), fetch.side(11, 11), info.mips, Shape::volume,
              1,         fetch.side(22, 10)};
      break;
    case Dimension::cube:
      info.shape = Shape::cube;
      info.layers = 6;
      break;
  }
  set_swizzle(info, swizzle_of(fetch, info.format()));
  info.check();
  return info;
}

uint32_t ceil_log2(uint32_t value) { return static_cast<uint32_t>(std::bit_width(value - 1)); }

/// The levels from the first whose shorter side is 16 pixels or less share one surface, the tail.
uint32_t tail_level(const TextureInfo& info) {
  return std::max(4U, ceil_log2(std::min(info.width, info.height))) - 4;
}

/// The corner, in pixels, of the `index`th level in the tail. Three lie side by side across the shorter
/// axis, and the rest along the longer one in the space that those leave.
std::pair<uint32_t, uint32_t> tail_corner(const TextureInfo& info, uint32_t index) {
  const uint32_t longer_side = std::bit_ceil(std::max(info.width, info.height)) >> tail_level(info);
  const uint32_t across = index < 3 ? 16U >> index : 0;
  const uint32_t along = index < 3 ? 0 : longer_side >> (index - 2);
  return ceil_log2(info.width) > ceil_log2(info.height) ? std::pair(along, across) : std::pair(across, along);
}

/// One layer's share of the storage that starts with `level`.
struct Surface {
  Surface(const FetchConstant& fetch, const TextureInfo& info, uint32_t level) {
    const PixelFormat& format = info.format();
    const auto padded = [&](uint32_t pixels) { return round_up(format.elements(std::max(1U, pixels)), 32); };
    columns = padded(level == 0 ? fetch.pitch() : std::bit_ceil(info.width) >> level);
    rows = padded(level == 0 ? info.height : std::bit_ceil(info.height) >> level);
    row_bytes = uint64_t{columns} * format.element_bytes;
    if (info.shape == Shape::volume) {
      layout = tiling::xbox360_volume(format.element_bytes, columns, rows, info.depth);
    } else if (fetch.is_tiled()) {
      layout = tiling::xbox360(format.element_bytes, columns, rows);
    } else {
      if (level > 0) row_bytes = round_up(row_bytes, 256);
      layout = tiling::pitched(format.element_bytes, row_bytes, rows);
    }
  }

  uint64_t stride() const { return round_up(layout.size, 4096); }

  uint32_t columns;
  uint32_t rows;
  uint64_t row_bytes;
  tiling::Layout layout;
};

/// Levels are outermost, with their layers inside. The header's mip address is no help: it points past
/// the data when the tail starts at level 0.
std::vector<tiling::StoredLevel> place_levels(const FetchConstant& fetch, const TextureInfo& info,
                                              uint64_t part_size) {
  const PixelFormat& format = info.format();
  const uint32_t tail = fetch.packs_mips() ? tail_level(info) : info.mips;
  require(info.shape != Shape::volume || (fetch.is_tiled() && info.mips == 1 && tail > 0),
          "the layout of an Xbox 360 volume is known only for one tiled level outside the mip tail");

  std::vector<tiling::StoredLevel> levels;
  uint64_t end = 0;       // of the surfaces so far
  uint64_t rows_end = 0;  // of the last row in use, if the texture is not tiled
  for (uint32_t level = 0; level < info.mips; ++level) {
    const Surface surface(fetch, info, std::min(level, tail));
    if (level <= tail) end += surface.stride() * info.layers;
    const auto [x, y] = level < tail ? std::pair(0U, 0U) : tail_corner(info, level - tail);
    const uint32_t left = x / format.edge();
    const uint32_t top = y / format.edge();
    const uint32_t right = left + format.elements(info.level_width(level));
    const uint32_t bottom = top + format.elements(info.level_height(level));
    require(right <= surface.columns && bottom <= surface.rows,
            "level {} reaches element {},{} of a surface of {}x{}", level, right, bottom, surface.columns,
            surface.rows);
    levels.push_back({surface.layout, end - surface.stride() * info.layers, surface.stride(), left, top});
    rows_end = std::max(rows_end, end - surface.stride() + bottom * surface.row_bytes);
  }
  require_part_holds(fetch.is_tiled() ? end : rows_end, part_size);
  require(part_size <= end, "the layout takes {} bytes and leaves {} stored bytes unexplained", end,
          part_size - end);
  return levels;
}

}  // namespace

StoredTexture read_xbox360_header(Bytes header, uint64_t part_size) {
  constexpr std::array endian_modes{Conversion::none, Conversion::swap_16, Conversion::swap_32,
                                    Conversion::swap_halves};
  constexpr std::array<std::string_view, 4> sign_modes{"", "signed", "biased", "gamma"};
  const FetchConstant fetch(header);
  StoredTexture texture{
      .info = read_info(fetch), .conversion = endian_modes[fetch.endian_mode()], .notes = {"xbox360"}};
  texture.levels = place_levels(fetch, texture.info, part_size);
  if (fetch.sign_mode() != 0 && !texture.info.format().is_float())
    texture.notes.push_back(sign_modes[fetch.sign_mode()]);
  return texture;
}

}  // namespace mipfs::burnout
