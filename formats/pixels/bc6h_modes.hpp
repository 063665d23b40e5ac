#pragma once

#include "formats/pixels/bptc.hpp"

/// BC6H's modes, and the tables that let one run of vector code decode them all.
namespace mipfs::kernels::bc6h {

struct Mode {
  unsigned number;  ///< the block's low two bits if they are below 2, else its low five
  bool has_deltas;  ///< endpoints 1 to 3 are signed offsets from endpoint 0
  /// What the bits after the number hold, in order: `g2:4` is bit 4 of endpoint 2's green, and `r0:FA` is
  /// bits 15 down to 10 of endpoint 0's red.
  std::string_view layout;
};

// clang-format off
inline constexpr auto modes = std::to_array<Mode>({
    {0,  true,  "g2:4 b2:4 b3:4 r0:09 g0:09 b0:09 r1:04 g3:4 g2:03 g1:04 b3:0 g3:03 b1:04 b3:1 b2:03 "
                "r2:04 b3:2 r3:04 b3:3"},
    {1,  true,  "g2:5 g3:4 g3:5 r0:06 b3:0 b3:1 b2:4 g0:06 b2:5 b3:2 g2:4 b0:06 b3:3 b3:5 b3:4 r1:05 "
                "g2:03 g1:05 g3:03 b1:05 b2:03 r2:05 r3:05"},
    {2,  true,  "r0:09 g0:09 b0:09 r1:04 r0:A g2:03 g1:03 g0:A b3:0 g3:03 b1:03 b0:A b3:1 b2:03 r2:04 "
                "b3:2 r3:04 b3:3"},
    {6,  true,  "r0:09 g0:09 b0:09 r1:03 r0:A g3:4 g2:03 g1:04 g0:A g3:03 b1:03 b0:A b3:1 b2:03 r2:03 "
                "b3:0 b3:2 r3:03 g2:4 b3:3"},
    {10, true,  "r0:09 g0:09 b0:09 r1:03 r0:A b2:4 g2:03 g1:03 g0:A b3:0 g3:03 b1:04 b0:A b2:03 r2:03 "
                "b3:1 b3:2 r3:03 b3:4 b3:3"},
    {14, true,  "r0:08 b2:4 g0:08 g2:4 b0:08 b3:4 r1:04 g3:4 g2:03 g1:04 b3:0 g3:03 b1:04 b3:1 b2:03 "
                "r2:04 b3:2 r3:04 b3:3"},
    {18, true,  "r0:07 g3:4 b2:4 g0:07 b3:2 g2:4 b0:07 b3:3 b3:4 r1:05 g2:03 g1:04 b3:0 g3:03 b1:04 "
                "b3:1 b2:03 r2:05 r3:05"},
    {22, true,  "r0:07 b3:0 b2:4 g0:07 g2:5 g2:4 b0:07 g3:5 b3:4 r1:04 g3:4 g2:03 g1:05 g3:03 b1:04 "
                "b3:1 b2:03 r2:04 b3:2 r3:04 b3:3"},
    {26, true,  "r0:07 b3:1 b2:4 g0:07 b2:5 g2:4 b0:07 b3:5 b3:4 r1:04 g3:4 g2:03 g1:04 b3:0 g3:03 "
                "b1:05 b2:03 r2:04 b3:2 r3:04 b3:3"},
    {30, false, "r0:05 g3:4 b3:0 b3:1 b2:4 g0:05 g2:5 b2:5 b3:2 g2:4 b0:05 g3:5 b3:3 b3:5 b3:4 r1:05 "
                "g2:03 g1:05 g3:03 b1:05 b2:03 r2:05 r3:05"},
    {3,  false, "r0:09 g0:09 b0:09 r1:09 g1:09 b1:09"},
    {7,  true,  "r0:09 g0:09 b0:09 r1:08 r0:A g1:08 g0:A b1:08 b0:A"},
    {11, true,  "r0:09 g0:09 b0:09 r1:07 r0:BA g1:07 g0:BA b1:07 b0:BA"},
    {15, true,  "r0:09 g0:09 b0:09 r1:03 r0:FA g1:03 g0:FA b1:03 b0:FA"},
});
// clang-format on

inline constexpr unsigned partition_at = 77;
inline constexpr unsigned partition_count = 32;

/// The last is for modes with one subset.
inline constexpr auto partitions = [] {
  std::array<Partition, partition_count + 1> all{};
  for (unsigned number = 0; number < partition_count; ++number)
    all[number] = make_partition(2, number, 82, 3);
  all.back() = make_partition(1, 0, 65, 4);
  return all;
}();

/// In every mode, up to this many low bits of endpoints 0 and 1 start at the same places. Any other bit may
/// lie anywhere, but no channel has more than six such strays.
inline constexpr unsigned fixed_bits = 10;
inline constexpr unsigned stray_bits = 6;

/// How to decode one mode. The defaults give black, as reserved modes must.
///
/// Endpoints are held in two vectors, one for each end of a line, as word `4 * subset + channel`.
struct alignas(64) Recipe {
  /// Item n reads each channel's nth stray bit into byte `2 * word + end`.
  std::array<SingleBits, stray_bits> strays{};
  std::array<LaneWords, 2> fixed_masks{};
  LaneWords delta_signs{};  ///< each offset's sign bit
  LaneWords base_mask{};    ///< all ones if the mode has offsets
  /// The value of an endpoint's lowest bit, when its highest is at the top of a word.
  LaneWords step{1, 1, 1, 1, 1, 1, 1, 1};
  LaneBytes weights{};
  uint8_t first_partition = 0;
  uint8_t partition_mask = 0;
};

/// Calls `visit(position in the block, endpoint, channel, bit of that channel)` for each bit of the layout.
template <typename Function>
constexpr void for_each_bit(const Mode& mode, Function visit) {
  const auto value_of = [](char digit) {
    return static_cast<unsigned>(std::string_view("0123456789ABCDEF").find(digit));
  };
  unsigned position = mode.number < 2 ? 2 : 5;
  for (std::string_view rest = mode.layout; !rest.empty();) {
    const std::string_view field = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(field.size() + 1, rest.size()));
    const auto channel = static_cast<unsigned>(std::string_view("rgb").find(field[0]));
    const unsigned last = value_of(field.back());
    for (unsigned bit = value_of(field[3]);; bit = bit < last ? bit + 1 : bit - 1) {
      visit(position++, value_of(field[1]), channel, bit);
      if (bit == last) break;
    }
  }
}

constexpr Recipe make_recipe(const Mode& mode) {
  Recipe recipe;
  unsigned precision = 0;
  bool has_two_subsets = false;
  for_each_bit(mode, [&](unsigned position, unsigned endpoint, unsigned channel, unsigned bit) {
    const unsigned word = endpoint / 2 * 4 + channel;
    const auto value = static_cast<uint16_t>(1U << bit);
    if (endpoint < 2 && bit < fixed_bits) {
      recipe.fixed_masks[endpoint][word] |= value;
    } else {
      recipe.strays[bit % fixed_bits].set(2 * word + endpoint % 2, position);
    }
    if (endpoint == 0) precision = std::max(precision, bit + 1);
    if (endpoint % 2 == 1 && mode.has_deltas)
      recipe.delta_signs[word] = std::max(recipe.delta_signs[word], value);
    has_two_subsets |= endpoint > 1;
  });
  recipe.base_mask.fill(mode.has_deltas ? 0xFFFF : 0);
  recipe.step.fill(static_cast<uint16_t>(1U << (16 - precision)));
  recipe.weights =
      make_lane<LaneBytes>([&](unsigned index) { return weight_of(index, has_two_subsets ? 3 : 4); });
  recipe.first_partition = has_two_subsets ? 0 : partition_count;
  recipe.partition_mask = has_two_subsets ? partition_count - 1 : 0;
  return recipe;
}

/// By a block's low five bits.
inline constexpr auto recipes = [] {
  std::array<Recipe, 32> all{};
  for (const Mode& mode : modes) {
    const Recipe recipe = make_recipe(mode);
    for (unsigned bits = mode.number; bits < all.size(); bits += mode.number < 2 ? 4 : 32) all[bits] = recipe;
  }
  return all;
}();

}  // namespace mipfs::kernels::bc6h
