#include "formats/dds/legacy_format.hpp"

#include "formats/core/error.hpp"

namespace mipfs::dds {
namespace {

using enum Pick;

constexpr uint32_t flags_palette = 0x1838;
constexpr uint32_t flag_yuv = 0x200;
constexpr uint32_t flag_bump_luminance = 0x40000;
constexpr uint32_t flag_signed = 0x80000;

/// Names beside the one that the format table has for each format.
constexpr auto other_names = std::to_array<std::pair<uint32_t, StoredFormat>>({
    {fourcc("DXT2"), {.dxgi = Dxgi::bc2_unorm, .premultiplied = true}},
    {fourcc("DXT4"), {.dxgi = Dxgi::bc3_unorm, .premultiplied = true}},
    {fourcc("RXGB"), {Dxgi::bc3_unorm, {alpha, green, blue, one}}},
    {fourcc("BC4U"), {Dxgi::bc4_unorm}},
    {fourcc("BC4S"), {Dxgi::bc4_snorm}},
    {fourcc("BC5U"), {Dxgi::bc5_unorm}},
    {fourcc("BC5S"), {Dxgi::bc5_snorm}},
    {110, {Dxgi::rgba16_snorm}},  // D3DFMT_Q16W16V16U16
});

constexpr Masks luminance8{8, {0xFF}};
constexpr Masks luminance8_alpha8{16, {0xFF, 0, 0, 0xFF00}};
constexpr Masks bgr10_alpha2{32, {0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000}};

bool has_masks(const PixelFormat& format, const Masks& masks) {
  return !format.is_block() && masks.bits <= 32 && masks.bits == 8U * format.element_bytes &&
         std::ranges::equal(format.rgba, masks.rgba, {}, &Channel::mask);
}

/// Writers disagree about the masks of luminance: some repeat it for green and blue, Pillow's lie outside
/// the pixel or describe RGB, and old NVIDIA tools leave alpha out of the bit count.
Masks usual_luminance(const Masks& masks) {
  const uint32_t alpha_mask = masks.rgba[3];
  if (alpha_mask == 0 && (masks.bits == 8 || masks.bits == 24)) return luminance8;
  if (alpha_mask > 0xFF && std::popcount(masks.rgba[0]) == 8) return luminance8_alpha8;
  return {masks.bits, {masks.rgba[0], 0, 0, alpha_mask}};
}

}  // namespace

StoredFormat format_named(uint32_t code) {
  for (const PixelFormat& format : pixel_formats()) {
    if (format.legacy.fourcc == code && !format.is_srgb()) return {format.dxgi};
  }
  for (const auto& [name, format] : other_names) {
    if (name == code) return format;
  }
  const auto letters = std::bit_cast<std::array<char, 4>>(code);
  if (std::ranges::all_of(letters, [](char c) { return c >= ' ' && c <= '~'; })) {
    fail("the FourCC \"{}\" is not supported", std::string_view(letters.data(), letters.size()));
  }
  fail("Direct3D 9 format {} is not supported", code);
}

StoredFormat format_with_masks(uint32_t flags, Masks masks) {
  require((flags & flags_palette) == 0, "pixels with a palette are not supported");
  require((flags & flag_yuv) == 0, "YUV pixels are not supported");
  require((flags & flag_bump_luminance) == 0, "bump maps with luminance are not supported");
  const bool is_signed = (flags & flag_signed) != 0;
  const bool is_luminance = (flags & dds_luminance) != 0;
  if ((flags & (dds_alpha_pixels | dds_alpha_only | flag_signed)) == 0) masks.rgba[3] = 0;
  if ((flags & (dds_alpha_only | dds_rgb | dds_luminance)) == dds_alpha_only)
    masks.rgba = {0, 0, 0, masks.rgba[3]};
  if (is_luminance) masks = usual_luminance(masks);

  for (const PixelFormat& format : pixel_formats()) {
    if (format.number == (is_signed ? Number::snorm : Number::unorm) && !format.is_srgb() &&
        has_masks(format, masks)) {
      return {format.dxgi};
    }
  }
  require(!is_signed, "signed {}-bit pixels with the red mask {:#x} are not supported", masks.bits,
          masks.rgba[0]);
  if (masks == bgr10_alpha2) return {Dxgi::rgb10a2_unorm, {blue, green, red, alpha}};
  require_widenable(masks);
  if (is_luminance) masks.rgba[1] = masks.rgba[2] = masks.rgba[0];
  return {.dxgi = masks.rgba[3] != 0 ? Dxgi::bgra8_unorm : Dxgi::bgrx8_unorm, .widened_from = masks};
}

}  // namespace mipfs::dds
