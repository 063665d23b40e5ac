#pragma once

#include "formats/codecs/oodle/fields.hpp"

namespace mipfs::oodle {

enum class Order { high_first, low_first };
enum class Direction { forward, backward };

/// Past the end of its range a reader finds zeros, so inner loops carry no check: their owner compares
/// `bytes_used` with the range afterwards.
template <Order order, Direction direction>
class BitReader {
 public:
  explicit BitReader(Bytes range) : range_(range) {}

  size_t bytes_used() const { return (position_ + 7) / 8; }
  void skip(size_t count) { position_ += count; }

  /// At least the next 57 bits, from the end of the word that `order` names.
  [[gnu::always_inline]] uint64_t peek() const {
    const uint64_t word = bytes_at(position_ / 8);
    return order == Order::low_first ? word >> (position_ % 8) : byte_swap(word) << (position_ % 8);
  }

  /// `count` is at most 57.
  [[gnu::always_inline]] size_t bits(size_t count) {
    const uint64_t window = peek();
    skip(count);
    return order == Order::low_first ? field(window, 0, count) : window >> 1 >> ((63 - count) % 64);
  }

  /// `count` bits behind an implied 1.
  [[gnu::always_inline]] size_t tail(size_t count) { return size_t{1} << count | bits(count); }

  /// The number of zeros before the next 1.
  size_t unary(size_t most, const char* what)
    requires(order == Order::high_first)
  {
    const auto zeros = static_cast<size_t>(std::countl_zero(peek()));
    require(zeros <= most, "an Oodle {} starts with more than {} zero bits", what, most);
    skip(zeros + 1);
    return zeros;
  }

  /// An exponential Golomb code of order `k`.
  size_t golomb(size_t k, size_t most_zeros, const char* what) {
    return tail(unary(most_zeros, what) + k) - (size_t{1} << k);
  }

 private:
  /// Eight bytes in reading order, the first of them lowest.
  [[gnu::always_inline]] uint64_t bytes_at(size_t offset) const {
    constexpr bool forward = direction == Direction::forward;
    if (offset + 8 <= range_.size()) [[likely]] {
      return forward ? load<uint64_t>(range_.data() + offset)
                     : byte_swap(load<uint64_t>(range_.data() + range_.size() - 8 - offset));
    }
    uint64_t word = 0;
    for (size_t i = range_.size(); i > offset; --i)
      word = word << 8 | range_[forward ? i - 1 : range_.size() - i];
    return word;
  }

  Bytes range_;
  size_t position_ = 0;
};

/// Two readers that approach each other from the ends of one range.
template <Order order>
struct BitPair {
  explicit BitPair(Bytes range) : forward(range), backward(range), size(range.size()) {}

  void require_met(const char* what) const {
    const size_t used = forward.bytes_used() + backward.bytes_used();
    require(used == size, "the readers of Oodle {} do not meet: they use {} of {} bytes", what, used, size);
  }

  /// Calls `read(reader, i)` for each i below `count`, with the readers in turn, forward first.
  template <typename Read>
  [[gnu::always_inline]] void alternate(size_t count, Read read) {
    size_t i = 0;
    for (; i + 1 < count; i += 2) {
      read(forward, i);
      read(backward, i + 1);
    }
    if (i < count) read(forward, i);
  }

  BitReader<order, Direction::forward> forward;
  BitReader<order, Direction::backward> backward;
  size_t size;
};

}  // namespace mipfs::oodle
