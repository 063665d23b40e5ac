// clang-format off
#include "formats/pixels/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/pixels/bc6h.cpp"
#include <hwy/foreach_target.h>
// clang-format on

#include "formats/pixels/bc6h_modes.hpp"
#include "formats/pixels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mipfs::kernels::HWY_NAMESPACE {
namespace {

using bc6h::Recipe;

constexpr WordFields fixed_channels = [] {
  WordFields fields;
  for (unsigned channel = 0; channel < 3; ++channel)
    fields.set(channel, bc6h::fixed_bits * channel, 16 - bc6h::fixed_bits);
  return fields;
}();

/// Endpoint 0's strays are its high bits, and endpoint 2 is all strays.
constexpr LaneWords stray_scale{1024, 1024, 1024, 0, 1, 1, 1, 0};
constexpr LaneWords second_subset{0, 0, 0, 0, 0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF};
constexpr LaneWords opaque{0, 0, 0, 0x3C00, 0, 0, 0, 0x3C00};
constexpr auto pixel_bytes = make_lane<LaneBytes>([](unsigned byte) { return byte % 8; });

// A lane holds two pixels of output. These take a byte for each pixel to all its bytes, or all its words.
constexpr auto spread_to_bytes =
    make_shuffles<8>([](unsigned pair, unsigned byte) { return 2 * pair + byte / 8; });
constexpr auto spread_to_words = make_shuffles<8>(
    [](unsigned pair, unsigned byte) { return byte % 2 == 0 ? 2 * pair + byte / 8 : no_byte; });

/// Both ends of each subset's line, as word `4 * subset + channel`.
struct Lines {
  U16 from;
  U16 to;
};

/// Three channels from bit `First` on. Shifting first keeps each within two bytes.
template <int First>
HWY_INLINE U16 read_fixed_bits(U8 blocks) {
  const auto from_byte = hn::BitCast(hn::ScalableTag<uint64_t>(), hn::ShiftRightBytes<First / 8>(u8, blocks));
  const U8 from_bit = bytes(hn::ShiftRight<First % 8>(from_byte));
  return hn::ShiftRight<16 - bc6h::fixed_bits>(read_fixed(from_bit, fixed_channels));
}

HWY_INLINE U16 add_offsets(U16 base, U16 offsets, U16 signs) {
  return hn::Add(base, hn::Sub(hn::Xor(offsets, signs), signs));
}

/// Bits above the mode's precision are left in the result.
HWY_INLINE Lines read_endpoints(U8 blocks, const PerLane<Recipe>& recipe) {
  U8 strays = hn::Zero(u8);
#pragma GCC unroll 6
  for (size_t done = 0; done < bc6h::stray_bits; ++done)
    strays =
        hn::Add(hn::Add(strays, strays), read(blocks, recipe[&Recipe::strays][bc6h::stray_bits - 1 - done]));

  const auto masks = recipe[&Recipe::fixed_masks];
  const U16 from = hn::OrAnd(hn::Mul(hn::And(words(strays), hn::Set(u16, 255)), repeat(stray_scale)),
                             read_fixed_bits<5>(blocks), gather(masks[0]));
  const U16 to = hn::OrAnd(hn::ShiftRight<8>(words(strays)), read_fixed_bits<35>(blocks), gather(masks[1]));

  const U16 base = hn::And(shuffle(from, repeat(pixel_bytes)), gather(recipe[&Recipe::base_mask]));
  const U16 signs = gather(recipe[&Recipe::delta_signs]);
  const U16 second = repeat(second_subset);
  return {add_offsets(hn::And(base, second), from, hn::And(signs, second)), add_offsets(base, to, signs)};
}

/// Widens to 16 bits. Zero and the extremes stay so, and any other value moves to the middle of its step.
template <bool Signed>
HWY_INLINE U16 unquantize(U16 endpoints, U16 step) {
  const U16 scaled = hn::Mul(endpoints, step);
  const U16 size = Signed ? words(hn::Abs(signed_words(scaled))) : scaled;
  const U16 centred = hn::IfThenZeroElse(hn::Eq(size, hn::Zero(u16)), hn::Add(size, hn::ShiftRight<1>(step)));
  if constexpr (Signed) {
    const U16 is_extreme = words(hn::BroadcastSignBit(signed_words(hn::SaturatedAdd(size, step))));
    const U16 widened = hn::IfVecThenElse(is_extreme, hn::Set(u16, 0x7FFF), centred);
    const U16 sign = words(hn::BroadcastSignBit(signed_words(scaled)));
    // The 16-bit mode is taken as it is, even -32768.
    return hn::IfThenElse(hn::Eq(step, hn::Set(u16, 1)), scaled, hn::Sub(hn::Xor(widened, sign), sign));
  } else {
    return hn::Or(centred, hn::VecFromMask(u16, hn::Eq(hn::Add(size, step), hn::Zero(u16))));
  }
}

/// Scales by 31/64, or 31/32 if signed, which gives the bits of a half float.
template <bool Signed>
HWY_INLINE U16 to_half(U16 values) {
  if constexpr (Signed) {
    const U16 size = hn::MulHigh(words(hn::Abs(signed_words(values))), hn::Set(u16, 31 << 11));
    // Adding one keeps -1, whose size is zero, from becoming a negative zero.
    return hn::OrAnd(size, words(hn::SaturatedAdd(signed_words(values), hn::Set(i16, 1))),
                     hn::Set(u16, 0x8000));
  } else {
    return hn::MulHigh(values, hn::Set(u16, 31 << 10));
  }
}

template <bool Signed>
HWY_INLINE U16 divide_by_64(U16 values) {
  return Signed ? words(hn::ShiftRight<6>(signed_words(values))) : hn::ShiftRight<6>(values);
}

template <bool Signed>
HWY_INLINE void decode_vector(U8 blocks, const PerLane<Recipe>& recipe, const PerLane<Partition>& partition,
                              PixelRows out) {
  const Lines stored = read_endpoints(blocks, recipe);
  const U16 step = gather(recipe[&Recipe::step]);
  const U16 from = unquantize<Signed>(stored.from, step);
  const U16 to = unquantize<Signed>(stored.to, step);

  // `to - from` needs 17 bits. Split into 64s and a rest, each part times a weight in 64ths fits a word.
  const U16 coarse = hn::Sub(divide_by_64<Signed>(to), divide_by_64<Signed>(from));
  const U16 fine = hn::ShiftLeft<9>(hn::Sub(hn::And(to, hn::Set(u16, 63)), hn::And(from, hn::Set(u16, 63))));

  const U8 weights = shuffle(gather(recipe[&Recipe::weights]), read(blocks, partition[&Partition::indices]));
  const U8 subset_offsets = bytes(hn::ShiftLeft<3>(words(gather(partition[&Partition::subsets]))));
#pragma GCC unroll 8
  for (unsigned pair = 0; pair < 8; ++pair) {
    const U8 own = hn::Or(shuffle(subset_offsets, repeat(spread_to_bytes[pair])), repeat(pixel_bytes));
    const U16 weight = words(shuffle(weights, repeat(spread_to_words[pair])));
    const U16 moved =
        hn::Add(hn::Mul(shuffle(coarse, own), weight), rounded_product(shuffle(fine, own), weight));
    const U16 pixels = hn::Or(to_half<Signed>(hn::Add(shuffle(from, own), moved)), repeat(opaque));
    store_strided(u8, bytes(pixels), out.first + pair / 2 * out.pitch + pair % 2 * 16, 32);
  }
}

template <bool Signed>
void decode_row(const uint8_t* blocks, size_t count, PixelRows out) {
  for (size_t done = 0; done < count; done += lanes, blocks += 16 * lanes, out.first += 32 * lanes) {
    PerLane<Recipe> recipes;
    PerLane<Partition> partitions;
#pragma GCC unroll 4
    for (size_t lane = 0; lane < lanes; ++lane) {
      const uint8_t* block = blocks + 16 * lane;
      const Recipe& recipe = bc6h::recipes[block[0] % bc6h::recipes.size()];
      const uint32_t number = load<uint32_t>(block + bc6h::partition_at / 8) >> bc6h::partition_at % 8;
      recipes.at[lane] = &recipe;
      partitions.at[lane] = &bc6h::partitions[recipe.first_partition + (number & recipe.partition_mask)];
    }
    decode_vector<Signed>(hn::LoadU(u8, blocks), recipes, partitions, out);
  }
}

void bc6h_row(bool is_signed, const uint8_t* blocks, size_t count, PixelRows out) {
  (is_signed ? decode_row<true> : decode_row<false>)(blocks, count, out);
}

}  // namespace
}  // namespace mipfs::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mipfs::kernels {

HWY_EXPORT(bc6h_row);

void decode_bc6h(bool is_signed, const uint8_t* blocks, size_t count, PixelRows out) {
  HWY_DYNAMIC_DISPATCH(bc6h_row)(is_signed, blocks, count, out);
}

}  // namespace mipfs::kernels
#endif
