// clang-format off
#include "formats/pixels/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/pixels/bc1_to_bc5.cpp"
#include <hwy/foreach_target.h>
// clang-format on

#include "formats/pixels/lanes-inl.hpp"

// BC1 to BC5 are made of three kinds of 8-byte piece: colours, a ramp of one channel, and plain 4-bit alpha.
// Palettes are blended with seven bits of fraction and rounded once.

HWY_BEFORE_NAMESPACE();
namespace mipfs::kernels::HWY_NAMESPACE {
namespace {

/// The pixels of the blocks in a vector, from top to bottom.
using Rows = std::array<U8, 4>;

constexpr ByteFields pixel_fields(unsigned first_bit, unsigned bits, unsigned to = 0) {
  ByteFields fields;
  for (unsigned pixel = 0; pixel < 16; ++pixel) fields.set(pixel, first_bit + pixel * bits, bits, to);
  return fields;
}

/// Minus `part / whole` in 32768ths: plus one would not fit a word.
constexpr uint16_t minus(unsigned part, unsigned whole) {
  return static_cast<uint16_t>(65536 - (32768 * part + whole / 2) / whole);
}

HWY_INLINE U16 blend(U16 from, U16 to, U16 minus_share) {
  return hn::Add(from, rounded_product(hn::Sub(from, to), minus_share));
}

HWY_INLINE U16 round_off_fraction(U16 values) { return rounded_product(values, hn::Set(u16, 256)); }

constexpr LaneBytes first_word_everywhere = make_lane<LaneBytes>([](unsigned byte) { return byte % 2; });
constexpr LaneBytes second_word_everywhere = make_lane<LaneBytes>([](unsigned byte) { return 2 + byte % 2; });

// The two 5:6:5 endpoints become words R, G, B, A, R, G, B, A.
constexpr LaneBytes endpoint_words =
    make_lane<LaneBytes>([](unsigned byte) { return byte / 8 * 2 + byte % 2; });
constexpr LaneWords channels_to_top{1, 32, 2048, 0, 1, 32, 2048, 0};
constexpr LaneWords channel_masks{0xF800, 0xFC00, 0xF800, 0, 0xF800, 0xFC00, 0xF800, 0};
constexpr uint16_t from_5_bits = 255 * 128 * 32 / 31 + 1;
constexpr uint16_t from_6_bits = 255 * 128 * 64 / 63 + 1;
constexpr LaneWords channel_scales{from_5_bits, from_6_bits, from_5_bits, 0,
                                   from_5_bits, from_6_bits, from_5_bits, 0};
constexpr LaneWords opaque_endpoints{0, 0, 0, 255 * 128, 0, 0, 0, 255 * 128};
constexpr LaneWords fourth_colour{0, 0, 0, 0, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF};

// The palette has the endpoints in its even bytes and the blends in its odd ones.
constexpr ByteFields colour_indices = pixel_fields(32, 2);
constexpr LaneBytes colour_offsets{0, 8, 1, 9};
constexpr LaneBytes channel_offsets = make_lane<LaneBytes>([](unsigned byte) { return byte % 4 * 2; });

HWY_INLINE U8 look_up_row(U8 palette, U8 offsets, size_t y) {
  return shuffle(palette, hn::Or(shuffle(offsets, repeat(spread_row[y])), repeat(channel_offsets)));
}

/// Only BC1's colours have alpha, and the form with three colours and transparent black. Others get alpha 0.
template <bool IsBc1>
HWY_INLINE Rows decode_colours(U8 pieces) {
  const U16 stored = words(shuffle(pieces, repeat(endpoint_words)));
  U16 ends = hn::MulHigh(hn::And(hn::Mul(stored, repeat(channels_to_top)), repeat(channel_masks)),
                         repeat(channel_scales));
  if constexpr (IsBc1) ends = hn::Or(ends, repeat(opaque_endpoints));
  const U16 swapped = hn::CombineShiftRightBytes<8>(u16, ends, ends);

  U16 blends = blend(ends, swapped, hn::Set(u16, minus(1, 3)));
  if constexpr (IsBc1) {
    const U16 excess = hn::SaturatedSub(shuffle(words(pieces), repeat(first_word_everywhere)),
                                        shuffle(words(pieces), repeat(second_word_everywhere)));
    const U16 half_and_black = hn::AndNot(repeat(fourth_colour), hn::AverageRound(ends, swapped));
    blends = hn::IfThenElse(hn::Eq(excess, hn::Zero(u16)), half_and_black, blends);
  }
  const U8 palette = bytes(hn::Or(round_off_fraction(ends), hn::ShiftLeft<8>(round_off_fraction(blends))));
  const U8 offsets = shuffle(repeat(colour_offsets), read_fixed(pieces, colour_indices));
  return {look_up_row(palette, offsets, 0), look_up_row(palette, offsets, 1),
          look_up_row(palette, offsets, 2), look_up_row(palette, offsets, 3)};
}

constexpr LaneBytes first_byte_everywhere =
    make_lane<LaneBytes>([](unsigned byte) { return byte % 2 == 0 ? no_byte : 0; });
constexpr LaneBytes second_byte_everywhere =
    make_lane<LaneBytes>([](unsigned byte) { return byte % 2 == 0 ? no_byte : 1; });
constexpr LaneWords sevenths{0,           minus(7, 7), minus(1, 7), minus(2, 7),
                             minus(3, 7), minus(4, 7), minus(5, 7), minus(6, 7)};
constexpr LaneWords fifths{0, minus(5, 5), minus(1, 5), minus(2, 5), minus(3, 5), minus(4, 5), 0, 0};
constexpr LaneWords extremes_mask{0, 0, 0, 0, 0, 0, 0xFFFF, 0xFFFF};
constexpr LaneWords extremes{0, 0, 0, 0, 0, 0, 0, 255};
/// Doubled, as the palette is of words.
constexpr ByteFields ramp_indices = pixel_fields(16, 3, 1);

/// A byte for each of the 16 pixels.
template <bool Signed>
HWY_INLINE U8 decode_ramp(U8 pieces) {
  const U8 in_order = Signed ? hn::Xor(pieces, hn::Set(u8, 128)) : pieces;
  U16 from = hn::ShiftRight<1>(words(shuffle(in_order, repeat(first_byte_everywhere))));
  U16 to = hn::ShiftRight<1>(words(shuffle(in_order, repeat(second_byte_everywhere))));
  const auto has_eight = hn::RebindMask(u16, hn::Gt(signed_words(from), signed_words(to)));
  if constexpr (Signed) {
    // Both -128 and -127 become 0, and 127 becomes 254.
    from = hn::SaturatedSub(from, hn::Set(u16, 128));
    to = hn::SaturatedSub(to, hn::Set(u16, 128));
  }
  U16 ramp = blend(from, to, hn::IfThenElse(has_eight, repeat(sevenths), repeat(fifths)));
  if constexpr (Signed) ramp = hn::Add(ramp, hn::MulHigh(ramp, hn::Set(u16, 65536 / 254 + 1)));
  ramp = round_off_fraction(ramp);
  const U16 palette =
      hn::IfThenElse(has_eight, ramp, hn::IfVecThenElse(repeat(extremes_mask), repeat(extremes), ramp));
  return shuffle(bytes(palette), read_fixed(pieces, ramp_indices));
}

constexpr ByteFields alpha_nibbles = pixel_fields(0, 4);

HWY_INLINE U8 decode_nibbles(U8 pieces) {
  const U16 nibbles = words(read_fixed(pieces, alpha_nibbles));
  return bytes(hn::Or(nibbles, hn::ShiftLeft<4>(nibbles)));
}

constexpr auto spread_to_alpha =
    make_shuffles<4>([](unsigned y, unsigned byte) { return byte % 4 == 3 ? spread_row[y][byte] : no_byte; });

HWY_INLINE Rows with_alpha(Rows rows, U8 alpha) {
#pragma GCC unroll 4
  for (size_t y = 0; y < 4; ++y) rows[y] = hn::Or(rows[y], shuffle(alpha, repeat(spread_to_alpha[y])));
  return rows;
}

/// From a byte for each pixel in each channel.
HWY_INLINE Rows opaque_rows(U8 red, U8 green, U8 blue) {
  const U8 alpha = hn::Set(u8, 255);
  const U16 top_red_green = words(hn::InterleaveLower(u8, red, green));
  const U16 top_blue_alpha = words(hn::InterleaveLower(u8, blue, alpha));
  const U16 bottom_red_green = words(hn::InterleaveUpper(u8, red, green));
  const U16 bottom_blue_alpha = words(hn::InterleaveUpper(u8, blue, alpha));
  return {bytes(hn::InterleaveLower(u16, top_red_green, top_blue_alpha)),
          bytes(hn::InterleaveUpper(u16, top_red_green, top_blue_alpha)),
          bytes(hn::InterleaveLower(u16, bottom_red_green, bottom_blue_alpha)),
          bytes(hn::InterleaveUpper(u16, bottom_red_green, bottom_blue_alpha))};
}

template <Coding Kind, bool Signed>
HWY_INLINE Rows decode_vector(const uint8_t* blocks) {
  if constexpr (Kind == Coding::bc1) {
    return decode_colours<true>(load_strided(blocks, 8));
  } else if constexpr (Kind == Coding::bc4) {
    const U8 grey = decode_ramp<Signed>(load_strided(blocks, 8));
    return opaque_rows(grey, grey, grey);
  } else {
    const U8 first = hn::LoadU(u8, blocks);
    const U8 second = hn::ShiftRightBytes<8>(u8, first);
    if constexpr (Kind == Coding::bc5) {
      return opaque_rows(decode_ramp<Signed>(first), decode_ramp<Signed>(second),
                         hn::Set(u8, Signed ? 128 : 0));
    } else {
      const U8 alpha = Kind == Coding::bc2 ? decode_nibbles(first) : decode_ramp<false>(first);
      return with_alpha(decode_colours<false>(second), alpha);
    }
  }
}

template <Coding Kind, bool Signed = false>
void decode_row(const uint8_t* blocks, size_t block_bytes, size_t count, PixelRows out) {
  for (size_t done = 0; done < count; done += lanes, blocks += block_bytes * lanes, out.first += 16 * lanes) {
    const Rows rows = decode_vector<Kind, Signed>(blocks);
#pragma GCC unroll 4
    for (unsigned y = 0; y < 4; ++y) hn::StoreU(rows[y], u8, out.first + y * out.pitch);
  }
}

auto row_decoder(Coding coding, bool is_signed) {
  using enum Coding;
  if (coding == bc1) return &decode_row<bc1>;
  if (coding == bc2) return &decode_row<bc2>;
  if (coding == bc3) return &decode_row<bc3>;
  if (coding == bc4) return is_signed ? &decode_row<bc4, true> : &decode_row<bc4>;
  return is_signed ? &decode_row<bc5, true> : &decode_row<bc5>;
}

void bc1_to_bc5_row(const PixelFormat& format, const uint8_t* blocks, size_t count, PixelRows out) {
  row_decoder(format.coding, format.number == Number::snorm)(blocks, format.element_bytes, count, out);
}

}  // namespace
}  // namespace mipfs::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mipfs::kernels {

HWY_EXPORT(bc1_to_bc5_row);

void decode_bc1_to_bc5(const PixelFormat& format, const uint8_t* blocks, size_t count, PixelRows out) {
  HWY_DYNAMIC_DISPATCH(bc1_to_bc5_row)(format, blocks, count, out);
}

}  // namespace mipfs::kernels
#endif
