#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

/// The decoders hold one block in each 128-bit lane of a vector, and never branch on what is in it. Where its
/// fields lie is data: tables of the types below, built when compiling and applied by lanes-inl.hpp.
namespace mipfs::kernels {

using LaneBytes = std::array<uint8_t, 16>;
using LaneWords = std::array<uint16_t, 8>;

/// In a byte shuffle, the index that gives zero.
inline constexpr uint8_t no_byte = 0x80;

template <typename Lane, typename Function>
constexpr Lane make_lane(Function value_at) {
  Lane lane{};
  for (unsigned index = 0; index < lane.size(); ++index)
    lane[index] = static_cast<Lane::value_type>(value_at(index));
  return lane;
}

/// One shuffle for each of `Steps` pieces of a block's output, from `source(step, byte)`.
template <unsigned Steps, typename Function>
constexpr std::array<LaneBytes, Steps> make_shuffles(Function source) {
  std::array<LaneBytes, Steps> shuffles{};
  for (unsigned step = 0; step < Steps; ++step)
    shuffles[step] = make_lane<LaneBytes>([&](unsigned byte) { return source(step, byte); });
  return shuffles;
}

/// For each row of a block: from a byte for each of the 16 pixels, four copies for each pixel of the row.
inline constexpr auto spread_row =
    make_shuffles<4>([](unsigned row, unsigned byte) { return 4 * row + byte / 4; });

/// Eight fields, each read into a word by a shuffle that fetches two bytes and a multiplication that shifts
/// them. Neighbouring bits come along.
struct WordFields {
  LaneBytes bytes{};
  LaneWords scale{};

  /// The field at bit `from` of the block lands at bit `to` of the word. `to` is at least `from % 8`.
  constexpr void set(unsigned word, unsigned from, unsigned to) {
    bytes[2 * word] = static_cast<uint8_t>(from / 8);
    bytes[2 * word + 1] = static_cast<uint8_t>(std::min(from / 8 + 1, 15U));
    scale[word] = static_cast<uint16_t>(1U << (to - from % 8));
  }
};

/// Sixteen fields, each read into a byte. One that is never set reads as zero.
struct ByteFields {
  WordFields even;
  WordFields odd;
  LaneBytes mask{};

  constexpr void set(unsigned byte, unsigned from, unsigned bits, unsigned to = 0) {
    (byte % 2 == 0 ? even : odd).set(byte / 2, from, 8 + to);
    mask[byte] = static_cast<uint8_t>(((1U << bits) - 1) << to);
  }
};

/// Sixteen single bits, each read into a byte as 0 or 1. One that is never set reads as zero.
struct SingleBits {
  LaneBytes bytes{};
  LaneBytes mask{};

  constexpr void set(unsigned byte, unsigned from) {
    bytes[byte] = static_cast<uint8_t>(from / 8);
    mask[byte] = static_cast<uint8_t>(1U << from % 8);
  }
};

}  // namespace mipfs::kernels
