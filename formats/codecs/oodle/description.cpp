#include "formats/codecs/oodle/description.hpp"

#include <algorithm>
#include <numeric>

namespace mipfs::oodle {
namespace {

/// A truncated binary code for a value below `bound`, which is at least 2.
size_t read_below(DescriptionReader& in, size_t bound) {
  const size_t width = std::bit_width(bound - 1);
  const size_t short_codes = (size_t{1} << width) - bound;
  const size_t value = in.bits(width - 1);
  return value < short_codes ? value : 2 * value + in.bits(1) - short_codes;
}

/// Reverses the bits, so that those of a high-first reader can be walked by clearing the lowest 1.
uint64_t mirror(uint64_t word) {
  word = byte_swap(word);
  word = (word & 0x0F0F0F0F0F0F0F0F) << 4 | (word >> 4 & 0x0F0F0F0F0F0F0F0F);
  word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
  return (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
}

void read_unary_parts(DescriptionReader& in, MutableBytes parts) {
  for (size_t done = 0; done < parts.size();) {
    uint64_t ones = mirror(in.peek());
    require(ones != 0, "a number in an Oodle code description has no end");
    size_t used = 0;
    for (; ones != 0 && done < parts.size(); ones &= ones - 1) {
      const auto next = static_cast<size_t>(std::countr_zero(ones));
      parts[done++] = static_cast<uint8_t>(next - used);
      used = next + 1;
    }
    in.skip(used);
  }
}

}  // namespace

Bytes data_after(const DescriptionReader& in, Bytes body) {
  Cursor cursor(body, "an Oodle code description");
  return rest_of(cursor.skip(in.bytes_used()));
}

GroupedDescription::GroupedDescription(DescriptionReader& in) : symbol_count_(in.bits(8) + 1) {
  require(symbol_count_ >= 2, "a grouped Oodle code has only one symbol");
  if (symbol_count_ < 256) stretch_count_ = read_below(in, 2 * std::min(symbol_count_, 257 - symbol_count_));
  read_unary_parts(in, {unary_.data(), symbol_count_ + stretch_count_});
}

Bytes GroupedDescription::read_symbols(DescriptionReader& in) {
  size_t listed = 0;
  size_t symbol = 0;
  const auto add = [&](size_t count) {
    require(symbol + count <= 256, "the symbols of an Oodle code run to {}, past 255", symbol + count - 1);
    std::iota(symbols_.data() + listed, symbols_.data() + listed + count, static_cast<uint8_t>(symbol));
    listed += count;
    symbol += count;
  };
  // Stretches of present and absent symbols alternate. The last present one is implied.
  bool present = stretch_count_ % 2 == 0;
  for (size_t i = 0; i < stretch_count_; ++i, present = !present) {
    const size_t width = unary_[symbol_count_ + i] + (present ? 0U : 1U);
    require(width <= 8, "a stretch of Oodle symbols has a size of {} bits, more than 8", width);
    if (present) {
      add(in.tail(width));
    } else {
      symbol += in.tail(width) - 1;
    }
  }
  require(listed < symbol_count_, "an Oodle code of {} symbols lists {} before its last stretch",
          symbol_count_, listed);
  add(symbol_count_ - listed);
  return {symbols_.data(), symbol_count_};
}

}  // namespace mipfs::oodle
