// clang-format off
#include "formats/pixels/targets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/pixels/bc7.cpp"
#include <hwy/foreach_target.h>
// clang-format on

#include "formats/pixels/bc7_modes.hpp"
#include "formats/pixels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mipfs::kernels::HWY_NAMESPACE {
namespace {

using bc7::ChannelPair;
using bc7::Endpoints;
using bc7::Recipe;

constexpr auto channel_numbers = make_lane<LaneBytes>([](unsigned byte) { return byte % 4; });

/// Eight-bit values, with two words for each subset.
struct Colours {
  U16 red_blue;
  U16 green_alpha;
};

HWY_INLINE Colours read_endpoints(U8 blocks, const PerLane<Recipe>& recipe, size_t which) {
  const auto end = recipe[&Recipe::ends][which];
  const U16 p_bits =
      hn::Mul(words(read(blocks, end[&Endpoints::p_bits])), gather(recipe[&Recipe::p_bit_value]));
  const U16 all =
      hn::Or3(words(read(blocks, end[&Endpoints::channels])), p_bits, words(gather(recipe[&Recipe::opaque])));
  const auto pairs = recipe[&Recipe::pairs];
  return {hn::MulHigh(hn::ShiftLeft<8>(all), gather(pairs[0][&ChannelPair::widen])),
          hn::MulHigh(hn::And(all, hn::Set(u16, 0xFF00)), gather(pairs[1][&ChannelPair::widen]))};
}

HWY_INLINE void decode_vector(U8 blocks, const PerLane<Recipe>& recipe, const PerLane<Partition>& partition,
                              PixelRows out) {
  const Colours from = read_endpoints(blocks, recipe, 0);
  const Colours to = read_endpoints(blocks, recipe, 1);
  const U16 start = hn::Or(from.red_blue, hn::ShiftLeft<8>(from.green_alpha));
  // Backwards, as the weights are negative.
  const Colours span{hn::Sub(from.red_blue, to.red_blue), hn::Sub(from.green_alpha, to.green_alpha)};

  const auto tables = recipe[&Recipe::weights];
  const U8 first = shuffle(gather(tables[0]), read(blocks, partition[&Partition::indices]));
  const U8 second = shuffle(gather(tables[1]), read(blocks, recipe[&Recipe::second_indices]));
  const U8 pick_red_blue = gather(recipe[&Recipe::pairs][0][&ChannelPair::pick_weights]);
  const U8 pick_green_alpha = gather(recipe[&Recipe::pairs][1][&ChannelPair::pick_weights]);
  const U8 subset_offsets = bytes(hn::ShiftLeft<2>(words(gather(partition[&Partition::subsets]))));

#pragma GCC unroll 4
  for (unsigned y = 0; y < 4; ++y) {
    U8 weights = y < 2 ? hn::InterleaveLower(u8, first, second) : hn::InterleaveUpper(u8, first, second);
    if (y % 2 == 1) weights = hn::ShiftRightBytes<8>(u8, weights);
    const U8 own = hn::Or(shuffle(subset_offsets, repeat(spread_row[y])), repeat(channel_numbers));
    const U16 red_blue = rounded_product(shuffle(span.red_blue, own), words(shuffle(weights, pick_red_blue)));
    const U16 green_alpha =
        rounded_product(shuffle(span.green_alpha, own), words(shuffle(weights, pick_green_alpha)));
    // No channel's sum leaves 0..255, so two can be added in one word.
    const U16 row = hn::Add(hn::Add(shuffle(start, own), red_blue), hn::ShiftLeft<8>(green_alpha));
    hn::StoreU(bytes(row), u8, out.first + y * out.pitch);
  }
}

void bc7_row(const uint8_t* blocks, size_t count, PixelRows out) {
  for (size_t done = 0; done < count; done += lanes, blocks += 16 * lanes, out.first += 16 * lanes) {
    PerLane<Recipe> recipes;
    PerLane<Partition> partitions;
#pragma GCC unroll 4
    for (size_t lane = 0; lane < lanes; ++lane) {
      const auto head = load<uint32_t>(blocks + 16 * lane);
      const Recipe& recipe = bc7::recipes[bc7::recipe_numbers[head & 255]];
      recipes.at[lane] = &recipe;
      partitions.at[lane] =
          &bc7::partitions[recipe.first_partition + (head >> recipe.partition_at & recipe.partition_mask)];
    }
    decode_vector(hn::LoadU(u8, blocks), recipes, partitions, out);
  }
}

}  // namespace
}  // namespace mipfs::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mipfs::kernels {

HWY_EXPORT(bc7_row);

void decode_bc7(const uint8_t* blocks, size_t count, PixelRows out) {
  HWY_DYNAMIC_DISPATCH(bc7_row)(blocks, count, out);
}

}  // namespace mipfs::kernels
#endif
