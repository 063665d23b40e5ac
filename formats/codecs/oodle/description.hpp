#pragma once

#include <array>

#include "formats/codecs/oodle/bits.hpp"

// What the descriptions of Huffman codes and of tANS tables have in common.
namespace mipfs::oodle {

using DescriptionReader = BitReader<Order::high_first, Direction::forward>;

/// 0, 1, 2, 3 stand for 0, -1, 1, -2.
constexpr int unfold_sign(size_t value) { return static_cast<int>(value / 2) ^ -static_cast<int>(value % 2); }

/// The bytes of `body` that follow the description which `in` has read.
Bytes data_after(const DescriptionReader& in, Bytes body);

/// The grouped form, which puts the unary parts of all its numbers first.
class GroupedDescription {
 public:
  /// Reads the counts and the unary parts.
  explicit GroupedDescription(DescriptionReader& in);

  /// One for each symbol that is present.
  Bytes unary_parts() const { return {unary_.data(), symbol_count_}; }

  /// Reads which symbols are present, in ascending order.
  Bytes read_symbols(DescriptionReader& in);

 private:
  size_t symbol_count_;
  size_t stretch_count_ = 0;
  std::array<uint8_t, 512> unary_;  ///< of the symbols, then of the stretches
  std::array<uint8_t, 256> symbols_;
};

}  // namespace mipfs::oodle
