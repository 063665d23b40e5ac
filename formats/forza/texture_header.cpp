#include "formats/forza/texture_header.hpp"

namespace mipfs::forza {
namespace {

using enum Dxgi;

// 16 to 18 are DCT and procedural encodings, known by name only.
constexpr std::array encodings{
    bc1_unorm, bc2_unorm, bc3_unorm,    bc4_unorm,    bc4_snorm,    bc5_unorm,   bc5_snorm,    bc6h_uf16,
    bc6h_sf16, bc7_unorm, rgba32_float, rgba16_unorm, rgba16_float, rgba8_unorm, b5g6r5_unorm, b5g5r5a1_unorm,
    none,      none,      none,         r8_unorm,     a8_unorm,     rg8_unorm,   bc7_unorm};

constexpr uint32_t first_target_transcoding = 2;
constexpr uint32_t last_target_transcoding = 11;
constexpr uint32_t srgb_profile = 1;

}  // namespace

Guid read_guid(Cursor& in) {
  const Bytes stored = in.bytes(16);
  constexpr std::array<uint8_t, 16> order{3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
  Guid guid{};
  std::ranges::transform(order, guid.begin(), [&](uint8_t at) { return stored[at]; });
  return guid;
}

Dxgi format_for(uint32_t encoding, uint32_t transcoding, uint32_t colour_profile) {
  require(transcoding <= last_target_transcoding, "transcoding {} is unknown", transcoding);
  if (transcoding >= first_target_transcoding) encoding = transcoding - first_target_transcoding;
  require(encoding < encodings.size(), "encoding {} is unknown", encoding);
  require(encodings[encoding] != none, "encoding {} (DCT or procedural) has no DDS format", encoding);
  return with_srgb(encodings[encoding], colour_profile == srgb_profile);
}

}  // namespace mipfs::forza
