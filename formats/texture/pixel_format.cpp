#include "formats/texture/pixel_format.hpp"

#include "formats/core/bytes.hpp"
#include "formats/core/error.hpp"

namespace mipfs {
namespace {

using Channels = std::array<Channel, 4>;

/// The first `count` of R, G, B and A, each `bits` wide, from the low end up.
constexpr Channels in_order(uint8_t count, uint8_t bits) {
  Channels channels{};
  for (uint8_t index = 0; index < count; ++index)
    channels[index] = {static_cast<uint8_t>(index * bits), bits};
  return channels;
}

constexpr Channels bgra8{{{16, 8}, {8, 8}, {0, 8}, {24, 8}}};
constexpr Channels bgrx8{{{16, 8}, {8, 8}, {0, 8}}};

constexpr LegacyDds named(std::string_view name) { return {dds_fourcc, fourcc(name)}; }
constexpr LegacyDds d3d_format(uint32_t number) { return {dds_fourcc, number}; }
constexpr LegacyDds rgb_masks{dds_rgb};
constexpr LegacyDds rgba_masks{dds_rgb | dds_alpha_pixels};

using enum Coding;
using enum Dxgi;
using enum Number;

// A format has a legacy header where more programs read that one rightly: see docs/views.md.
// clang-format off
constexpr auto table = std::to_array<PixelFormat>({
    {rgba32_float,   "R32G32B32A32_FLOAT",    plain, sfloat, 16, in_order(4, 32), d3d_format(116)},
    {rgb32_float,    "R32G32B32_FLOAT",       plain, sfloat, 12, in_order(3, 32)},
    {rgba16_float,   "R16G16B16A16_FLOAT",    plain, sfloat, 8,  in_order(4, 16), d3d_format(113)},
    {rgba16_unorm,   "R16G16B16A16_UNORM",    plain, unorm,  8,  in_order(4, 16), d3d_format(36)},
    {rgba16_snorm,   "R16G16B16A16_SNORM",    plain, snorm,  8,  in_order(4, 16)},
    {rg32_float,     "R32G32_FLOAT",          plain, sfloat, 8,  in_order(2, 32), d3d_format(115)},
    {rgb10a2_unorm,  "R10G10B10A2_UNORM",     plain, unorm,  4,  {{{0, 10}, {10, 10}, {20, 10}, {30, 2}}}},
    {rg11b10_float,  "R11G11B10_FLOAT",       plain, ufloat, 4,  {{{0, 11}, {11, 11}, {22, 10}}}},
    {rgba8_unorm,    "R8G8B8A8_UNORM",        plain, unorm,  4,  in_order(4, 8),  rgba_masks},
    {rgba8_srgb,     "R8G8B8A8_UNORM_SRGB",   plain, unorm,  4,  in_order(4, 8),  rgba_masks, rgba8_unorm},
    {rgba8_snorm,    "R8G8B8A8_SNORM",        plain, snorm,  4,  in_order(4, 8)},
    {rg16_float,     "R16G16_FLOAT",          plain, sfloat, 4,  in_order(2, 16), d3d_format(112)},
    {rg16_unorm,     "R16G16_UNORM",          plain, unorm,  4,  in_order(2, 16), rgb_masks},
    {rg16_snorm,     "R16G16_SNORM",          plain, snorm,  4,  in_order(2, 16)},
    {r32_float,      "R32_FLOAT",             plain, sfloat, 4,  in_order(1, 32), d3d_format(114)},
    {r32_uint,       "R32_UINT",              plain, unorm,  4,  in_order(1, 32)},
    {r24_unorm_x8,   "R24_UNORM_X8_TYPELESS", plain, unorm,  4,  in_order(1, 24)},
    {rg8_unorm,      "R8G8_UNORM",            plain, unorm,  2,  in_order(2, 8)},
    {rg8_snorm,      "R8G8_SNORM",            plain, snorm,  2,  in_order(2, 8)},
    {r16_float,      "R16_FLOAT",             plain, sfloat, 2,  in_order(1, 16), d3d_format(111)},
    {r16_unorm,      "R16_UNORM",             plain, unorm,  2,  in_order(1, 16), {dds_luminance}},
    {r16_snorm,      "R16_SNORM",             plain, snorm,  2,  in_order(1, 16)},
    {r8_unorm,       "R8_UNORM",              plain, unorm,  1,  in_order(1, 8),  {dds_luminance}},
    {r8_snorm,       "R8_SNORM",              plain, snorm,  1,  in_order(1, 8)},
    {a8_unorm,       "A8_UNORM",              plain, unorm,  1,  {{{}, {}, {}, {0, 8}}}, {dds_alpha_only}},
    {bc1_unorm,      "BC1_UNORM",             bc1,   unorm,  8,  in_order(4, 8),  named("DXT1")},
    {bc1_srgb,       "BC1_UNORM_SRGB",        bc1,   unorm,  8,  in_order(4, 8),  named("DXT1"), bc1_unorm},
    {bc2_unorm,      "BC2_UNORM",             bc2,   unorm,  16, in_order(4, 8),  named("DXT3")},
    {bc2_srgb,       "BC2_UNORM_SRGB",        bc2,   unorm,  16, in_order(4, 8),  named("DXT3"), bc2_unorm},
    {bc3_unorm,      "BC3_UNORM",             bc3,   unorm,  16, in_order(4, 8),  named("DXT5")},
    {bc3_srgb,       "BC3_UNORM_SRGB",        bc3,   unorm,  16, in_order(4, 8),  named("DXT5"), bc3_unorm},
    {bc4_unorm,      "BC4_UNORM",             bc4,   unorm,  8,  in_order(1, 8),  named("ATI1")},
    {bc4_snorm,      "BC4_SNORM",             bc4,   snorm,  8,  in_order(1, 8)},
    {bc5_unorm,      "BC5_UNORM",             bc5,   unorm,  16, in_order(2, 8),  named("ATI2")},
    {bc5_snorm,      "BC5_SNORM",             bc5,   snorm,  16, in_order(2, 8)},
    {b5g6r5_unorm,   "B5G6R5_UNORM",          plain, unorm,  2,  {{{11, 5}, {5, 6}, {0, 5}}}, rgb_masks},
    {b5g5r5a1_unorm, "B5G5R5A1_UNORM",        plain, unorm,  2,  {{{10, 5}, {5, 5}, {0, 5}, {15, 1}}}, rgba_masks},
    {bgra8_unorm,    "B8G8R8A8_UNORM",        plain, unorm,  4,  bgra8,           rgba_masks},
    {bgrx8_unorm,    "B8G8R8X8_UNORM",        plain, unorm,  4,  bgrx8,           rgb_masks},
    {bgra8_srgb,     "B8G8R8A8_UNORM_SRGB",   plain, unorm,  4,  bgra8,           rgba_masks, bgra8_unorm},
    {bgrx8_srgb,     "B8G8R8X8_UNORM_SRGB",   plain, unorm,  4,  bgrx8,           {}, bgrx8_unorm},
    {bc6h_uf16,      "BC6H_UF16",             bc6h,  ufloat, 16, in_order(3, 16)},
    {bc6h_sf16,      "BC6H_SF16",             bc6h,  sfloat, 16, in_order(3, 16)},
    {bc7_unorm,      "BC7_UNORM",             bc7,   unorm,  16, in_order(4, 8)},
    {bc7_srgb,       "BC7_UNORM_SRGB",        bc7,   unorm,  16, in_order(4, 8),  {}, bc7_unorm},
    {bgra4_unorm,    "B4G4R4A4_UNORM",        plain, unorm,  2,  {{{8, 4}, {4, 4}, {0, 4}, {12, 4}}}, rgba_masks},
});
// clang-format on

constexpr auto typeless = std::to_array<std::pair<uint32_t, Dxgi>>({{23, rgb10a2_unorm},
                                                                    {27, rgba8_unorm},
                                                                    {48, rg8_unorm},
                                                                    {60, r8_unorm},
                                                                    {70, bc1_unorm},
                                                                    {73, bc2_unorm},
                                                                    {76, bc3_unorm},
                                                                    {79, bc4_unorm},
                                                                    {82, bc5_unorm},
                                                                    {90, bgra8_unorm},
                                                                    {92, bgrx8_unorm},
                                                                    {94, bc6h_uf16},
                                                                    {97, bc7_unorm}});

/// For each DXGI number, its row in the table plus one, or 0.
constexpr auto rows = [] {
  std::array<uint8_t, 256> result{};
  for (size_t row = 0; row < table.size(); ++row) {
    result[static_cast<uint8_t>(table[row].dxgi)] = static_cast<uint8_t>(row + 1);
  }
  return result;
}();

const PixelFormat& row_of(uint32_t number) {
  require(number < rows.size() && rows[number] != 0, "DXGI format {} is not supported", number);
  return table[rows[number] - 1];
}

}  // namespace

std::span<const PixelFormat> pixel_formats() { return table; }

const PixelFormat& format_of(Dxgi dxgi) { return row_of(static_cast<uint8_t>(dxgi)); }

Dxgi dxgi_from_number(uint32_t number) {
  for (const auto& [typeless_number, typed] : typeless) {
    if (number == typeless_number) return typed;
  }
  return row_of(number).dxgi;
}

Dxgi with_srgb(Dxgi linear, bool srgb) {
  if (!srgb) return linear;
  for (const PixelFormat& format : table) {
    if (format.linear_twin == linear) return format.dxgi;
  }
  return linear;
}

}  // namespace mipfs
