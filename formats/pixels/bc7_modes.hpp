#pragma once

#include <bit>

#include "formats/pixels/bptc.hpp"

/// BC7's modes, and the tables that let one run of vector code decode them all.
namespace mipfs::kernels::bc7 {

/// An extra lowest bit for all channels of an endpoint.
enum class PBits : uint8_t { none, per_subset, per_endpoint };

/// The fields of a block follow the mode's own bits in this order.
struct Mode {
  unsigned subsets;
  unsigned partition_bits;
  unsigned rotation_bits;
  unsigned selector_bits;
  unsigned colour_bits;
  unsigned alpha_bits;
  PBits p_bits;
  unsigned index_bits;
  unsigned second_index_bits;

  constexpr unsigned second_indices_at() const {
    return second_index_bits == 0 ? 128 : 128 - (16 * second_index_bits - 1);
  }
  constexpr unsigned indices_at() const { return second_indices_at() - (16 * index_bits - subsets); }
};

// clang-format off
inline constexpr auto modes = std::to_array<Mode>({
    {3, 4, 0, 0, 4, 0, PBits::per_endpoint, 3, 0},
    {2, 6, 0, 0, 6, 0, PBits::per_subset,   3, 0},
    {3, 6, 0, 0, 5, 0, PBits::none,         2, 0},
    {2, 6, 0, 0, 7, 0, PBits::per_endpoint, 2, 0},
    {1, 0, 2, 1, 5, 6, PBits::none,         2, 3},
    {1, 0, 2, 0, 7, 8, PBits::none,         2, 2},
    {1, 0, 0, 0, 7, 7, PBits::per_endpoint, 4, 0},
    {2, 6, 0, 0, 5, 5, PBits::per_endpoint, 2, 0},
});
// clang-format on

/// How many tables the modes before `end` need, when `bits(mode)` bits of a block choose among a mode's own.
template <typename Function>
constexpr unsigned count_before(size_t end, Function bits) {
  unsigned count = 0;
  for (size_t number = 0; number < end; ++number) count += 1U << bits(modes[number]);
  return count;
}

constexpr unsigned partition_bits(const Mode& mode) { return mode.partition_bits; }
constexpr unsigned variant_bits(const Mode& mode) { return mode.rotation_bits + mode.selector_bits; }

inline constexpr auto partitions = [] {
  std::array<Partition, count_before(modes.size(), partition_bits)> all{};
  size_t next = 0;
  for (const Mode& mode : modes) {
    for (unsigned number = 0; number < 1U << mode.partition_bits; ++number)
      all[next++] = make_partition(mode.subsets, number, mode.indices_at(), mode.index_bits);
  }
  return all;
}();

/// One end of every subset's line. Byte `4 * subset + channel` gets that channel, aligned at the top.
struct Endpoints {
  ByteFields channels;
  SingleBits p_bits;
};

/// The channels are worked on as words: red and blue in one vector, green and alpha in another.
struct ChannelPair {
  /// Repeats an endpoint's top bits below it, as the high half of a product.
  LaneWords widen{};
  /// From a row's first and second weights, interleaved, puts each channel's own in the top of its word.
  LaneBytes pick_weights{};
};

/// How to decode one mode with one rotation and index selector. All zeros gives transparent black.
struct alignas(64) Recipe {
  std::array<Endpoints, 2> ends{};
  LaneWords p_bit_value{};
  LaneBytes opaque{};
  std::array<ChannelPair, 2> pairs{};
  ByteFields second_indices;
  /// Times -2, which makes a signed word's top byte the fraction: +1 would not fit.
  std::array<LaneBytes, 2> weights{};
  uint16_t first_partition = 0;
  uint16_t partition_at = 0;
  uint16_t partition_mask = 0;
};

constexpr LaneBytes make_weights(unsigned index_bits) {
  return make_lane<LaneBytes>([=](unsigned index) { return 256 - 2 * weight_of(index, index_bits); });
}

/// Makes the output's `channel` come from the block's `stored` channel.
constexpr void route_endpoints(Recipe& recipe, unsigned number, unsigned channel, unsigned stored) {
  const Mode& mode = modes[number];
  const unsigned endpoints = 2 * mode.subsets;
  const unsigned colours_at = number + 1 + mode.partition_bits + variant_bits(mode);
  const unsigned channel_at = colours_at + stored * endpoints * mode.colour_bits;
  const unsigned p_bits_at = colours_at + endpoints * (3 * mode.colour_bits + mode.alpha_bits);
  const unsigned bits = stored == 3 ? mode.alpha_bits : mode.colour_bits;
  const bool has_p_bit = mode.p_bits != PBits::none;
  const unsigned precision = bits == 0 ? 8 : bits + (has_p_bit ? 1 : 0);

  for (unsigned endpoint = 0; endpoint < endpoints; ++endpoint) {
    const unsigned subset = endpoint / 2;
    const unsigned byte = 4 * subset + channel;
    recipe.pairs[channel % 2].widen[byte / 2] = static_cast<uint16_t>(256 + (256 >> precision));
    if (bits == 0) {
      recipe.opaque[byte] = 255;
      continue;
    }
    Endpoints& end = recipe.ends[endpoint % 2];
    end.channels.set(byte, channel_at + endpoint * bits, bits, 8 - bits);
    if (has_p_bit) end.p_bits.set(byte, p_bits_at + (mode.p_bits == PBits::per_subset ? subset : endpoint));
  }
}

constexpr Recipe make_recipe(unsigned number, unsigned rotation, bool selector) {
  const Mode& mode = modes[number];
  Recipe recipe;
  std::array<unsigned, 4> stored{0, 1, 2, 3};
  if (rotation != 0) std::swap(stored[rotation - 1], stored[3]);
  for (unsigned channel = 0; channel < 4; ++channel) {
    route_endpoints(recipe, number, channel, stored[channel]);
    const bool takes_second = mode.second_index_bits != 0 && (stored[channel] == 3) != selector;
    for (unsigned x = 0; x < 4; ++x) {
      LaneBytes& pick = recipe.pairs[channel % 2].pick_weights;
      pick[4 * x + channel / 2 * 2] = no_byte;
      pick[4 * x + channel / 2 * 2 + 1] = static_cast<uint8_t>(2 * x + (takes_second ? 1 : 0));
    }
  }
  recipe.p_bit_value.fill(static_cast<uint16_t>(128 >> mode.colour_bits));
  recipe.weights[0] = make_weights(mode.index_bits);
  if (mode.second_index_bits != 0) {
    recipe.second_indices = make_partition(1, 0, mode.second_indices_at(), mode.second_index_bits).indices;
    recipe.weights[1] = make_weights(mode.second_index_bits);
  }
  recipe.first_partition = static_cast<uint16_t>(count_before(number, partition_bits));
  recipe.partition_at = static_cast<uint16_t>(number + 1);
  recipe.partition_mask = static_cast<uint16_t>((1U << mode.partition_bits) - 1);
  return recipe;
}

/// The last is for the reserved mode.
inline constexpr auto recipes = [] {
  std::array<Recipe, count_before(modes.size(), variant_bits) + 1> all{};
  size_t next = 0;
  for (unsigned number = 0; number < modes.size(); ++number) {
    for (unsigned variant = 0; variant < 1U << variant_bits(modes[number]); ++variant)
      all[next++] = make_recipe(number, variant % 4, variant >= 4);
  }
  return all;
}();

/// A block's first byte holds its mode, as a count of low zeros, and any rotation and selector.
inline constexpr auto recipe_numbers = [] {
  std::array<uint8_t, 256> numbers{recipes.size() - 1};
  for (unsigned byte = 1; byte < numbers.size(); ++byte) {
    const auto number = static_cast<unsigned>(std::countr_zero(byte));
    const unsigned variant = (byte >> (number + 1)) % (1U << variant_bits(modes[number]));
    numbers[byte] = static_cast<uint8_t>(count_before(number, variant_bits) + variant);
  }
  return numbers;
}();

}  // namespace mipfs::kernels::bc7
