// The PS3's header, a CellGcmTexture.
#include "formats/burnout/stored_texture.hpp"

namespace mipfs::burnout {
namespace {

using tiling::Conversion;

constexpr uint8_t code_mask = 0x9F;
constexpr uint8_t linear_flag = 0x20;
constexpr uint8_t code_b8 = 0x81;
constexpr uint8_t code_g8b8 = 0x8B;
constexpr uint32_t identity_remap = 0xAAE4;

struct Format {
  uint8_t code;
  Dxgi dxgi;
  Conversion conversion;

  /// Two pixels make a word.
  bool is_paired() const { return conversion == Conversion::b8r8g8r8 || conversion == Conversion::r8b8r8g8; }
};

const Format& format_with(uint8_t code) {
  using enum Conversion;
  // clang-format off
  static constexpr auto formats = std::to_array<Format>({
      {0x81, Dxgi::r8_unorm,       none},      // B8
      {0x82, Dxgi::b5g5r5a1_unorm, swap_16},   // A1R5G5B5
      {0x83, Dxgi::bgra4_unorm,    swap_16},   // A4R4G4B4
      {0x84, Dxgi::b5g6r5_unorm,   swap_16},   // R5G6B5
      {0x85, Dxgi::bgra8_unorm,    swap_32},   // A8R8G8B8
      {0x86, Dxgi::bc1_unorm,      none},      // DXT1
      {0x87, Dxgi::bc2_unorm,      none},      // DXT23
      {0x88, Dxgi::bc3_unorm,      none},      // DXT45
      {0x8B, Dxgi::rg8_unorm,      swap_16},   // G8B8
      {0x8D, Dxgi::bgra8_unorm,    b8r8g8r8},
      {0x8E, Dxgi::bgra8_unorm,    r8b8r8g8},
      {0x8F, Dxgi::bgra8_unorm,    r6g5b5},
      {0x90, Dxgi::r24_unorm_x8,   d24x8},     // DEPTH24_D8
      {0x91, Dxgi::r32_uint,       swap_32},   // DEPTH24_D8_FLOAT, of which DXGI can only keep the bits
      {0x92, Dxgi::r16_unorm,      swap_16},   // DEPTH16
      {0x93, Dxgi::r16_float,      swap_16},   // DEPTH16_FLOAT
      {0x94, Dxgi::r16_unorm,      swap_16},   // X16
      {0x95, Dxgi::rg16_unorm,     swap_16},   // Y16_X16
      {0x97, Dxgi::b5g5r5a1_unorm, r5g5b5a1},
      {0x98, Dxgi::rg8_unorm,      swap_16},   // HILO8
      {0x99, Dxgi::rg8_snorm,      swap_16},   // HILO_S8
      {0x9A, Dxgi::rgba16_float,   swap_16},
      {0x9B, Dxgi::rgba32_float,   swap_32},
      {0x9C, Dxgi::r32_float,      swap_32},
      {0x9D, Dxgi::b5g5r5a1_unorm, x1r5g5b5},  // D1R5G5B5
      {0x9E, Dxgi::bgrx8_unorm,    swap_32},   // D8R8G8B8
      {0x9F, Dxgi::rg16_float,     swap_16},   // Y16_X16_FLOAT
  });
  // clang-format on
  const auto* const found = std::ranges::find(formats, code, &Format::code);
  require(found != formats.end(), "PS3 texture format {:#x} is unknown", code);
  return *found;
}

/// A remap has two bits for each output's source, and then two for each output's action.
/// Both count channels in the order alpha, red, green, blue.
void apply_remap(TextureInfo& info, uint8_t code, uint32_t remap) {
  if ((remap & 0xFFFF) == identity_remap) return;
  using enum Pick;
  Swizzle sources{alpha, red, green, blue};
  if (code == code_b8) sources = {red, red, red, red};
  if (code == code_g8b8) sources[3] = red;

  Swizzle swizzle{};
  for (unsigned output = 0; output < 4; ++output) {
    const uint32_t action = remap >> (8 + 2 * output) & 3;
    require(action != 3, "the remap {:#x} has an unknown action", remap);
    swizzle[(output + 3) % 4] = std::array{zero, one, sources[remap >> 2 * output & 3]}[action];
  }
  if (code == code_b8 && swizzle[3] == red && std::ranges::count(swizzle, red) == 1) {
    info.dxgi = Dxgi::a8_unorm;
    swizzle[3] = alpha;
  }
  set_swizzle(info, swizzle);
}

TextureInfo read_info(const Cursor& header, const Format& format) {
  const uint8_t dimension = header.at(2).u8();
  require(dimension >= 1 && dimension <= 3, "texture dimension {} is unknown", dimension);
  TextureInfo info{format.dxgi, header.at(8).u16(), dimension == 1 ? 1U : header.at(0x0A).u16(),
                   header.at(1).u8()};
  // A mod tool writes cubes with dimension 3, so the cube flag comes first.
  if (header.at(3).u8() != 0) {
    info.shape = Shape::cube;
    info.layers = 6;
  } else if (dimension == 3) {
    info.shape = Shape::volume;
    info.depth = header.at(0x0C).u16();
  }
  apply_remap(info, format.code, header.at(4).u32());
  info.check();
  require(info.depth == 1 || !info.format().is_block(),
          "the block order of compressed PS3 volumes is not supported");
  return info;
}

/// Of a row, once converted.
uint64_t row_bytes(const TextureInfo& info, const Format& format, uint32_t level) {
  return info.format().row_bytes(round_up(info.level_width(level), format.is_paired() ? 2 : 1));
}

/// `pitch` is 0 for a texture without the linear flag, whose levels are tight.
tiling::Layout layout_of(const TextureInfo& info, const Format& format, uint32_t level, uint64_t pitch) {
  const PixelFormat& pixels = info.format();
  const uint32_t rows = pixels.elements(info.level_height(level));
  const uint32_t depth = info.level_depth(level);
  if (pitch != 0) return tiling::pitched(pixels.element_bytes, pitch, rows, depth);
  if (pixels.is_block() || format.is_paired()) {
    return tiling::pitched(pixels.element_bytes, row_bytes(info, format, level), rows, depth);
  }
  require(
      std::has_single_bit(info.width) && std::has_single_bit(info.height) && std::has_single_bit(info.depth),
      "a swizzled texture of {}x{}x{} pixels has a side that is not a power of two", info.width, info.height,
      info.depth);
  return tiling::morton(pixels.element_bytes, info.level_width(level), rows, depth);
}

}  // namespace

StoredTexture read_ps3_header(Game game, Bytes header, uint64_t part_size) {
  constexpr uint32_t srgb_flag = 0x20;
  const Cursor fields(header, "the texture's header", std::endian::big);
  const bool linear = (fields.at(0).u8() & linear_flag) != 0;
  const Format& format = format_with(fields.at(0).u8() & code_mask);
  StoredTexture texture{.info = read_info(fields, format), .conversion = format.conversion, .notes = {"ps3"}};
  const TextureInfo& info = texture.info;
  if (game == Game::most_wanted && (fields.at(0x20).u32() & srgb_flag) != 0)
    texture.notes.emplace_back("srgb");

  const tiling::WordSizes word = tiling::word_sizes(format.conversion);
  const uint64_t growth = word.converted / word.stored;
  // The field is filled in whether or not it counts. It is the same for every level.
  const uint64_t pitch = linear ? fields.at(0x10).u32() : 0;
  const uint64_t shortest_pitch = row_bytes(info, format, 0) / growth;
  require(!linear || (pitch >= shortest_pitch && pitch % word.stored == 0),
          "a pitch of {} does not suit rows of {} bytes in words of {}", pitch, shortest_pitch, word.stored);

  uint64_t face_bytes = 0;
  for (uint32_t level = 0; level < info.mips; ++level) {
    texture.levels.push_back({layout_of(info, format, level, pitch * growth), face_bytes});
    face_bytes += texture.levels.back().layout.size;
  }
  texture.layer_stride = linear ? face_bytes : round_up(face_bytes, 128 * growth);
  require_part_holds((texture.layer_stride * (info.layers - 1) + face_bytes) / growth, part_size);
  for (tiling::StoredLevel& level : texture.levels) level.layer_stride = texture.layer_stride;
  if (!linear && info.format().is_block()) texture.levels.clear();
  return texture;
}

}  // namespace mipfs::burnout
