#pragma once

#include "formats/codecs/oodle/arrays.hpp"
#include "formats/codecs/oodle/fields.hpp"
#include "formats/codecs/oodle/payload.hpp"

// What the LZ loops of Mermaid and Kraken share. These objects have to stay in registers, since any byte
// written could alias them in memory. So their methods are always inlined, and pass on only values.
namespace mipfs::oodle {

using Vector8 [[gnu::vector_size(8)]] = uint8_t;
using Vector16 [[gnu::vector_size(16)]] = uint8_t;

/// The first bytes of a stream are stored as they are, so that there is something to match.
constexpr size_t opening_size = 8;
constexpr size_t first_distance = 8;

/// Starts on a payload: checks its size, and copies the opening if it has one.
Cursor open_payload(Bytes payload, size_t least_size, const SubChunk& chunk);

/// These write exactly `count` bytes, as if one at a time.
void copy_match(uint8_t* to, size_t distance, size_t count);
void add_literals(uint8_t* to, const uint8_t* literals, size_t distance, size_t count);

/// `condition ? a : b`, for conditions that a branch predictor cannot learn.
[[gnu::always_inline]] inline size_t select(bool condition, size_t a, size_t b) {
  return b ^ ((a ^ b) & -static_cast<size_t>(condition));
}

/// Numbers that commands take in order. One more than it holds must be readable.
template <typename T>
class Queue {
 public:
  Queue(const void* items, size_t count, const char* what)
      : next_(static_cast<const uint8_t*>(items)), end_(next_ + count * sizeof(T)), what_(what) {}

  [[gnu::always_inline]] size_t take_if(bool wanted, size_t otherwise) {
    const auto item = load<T>(next_);
    next_ += sizeof(T) * static_cast<size_t>(wanted);
    if (next_ > end_) [[unlikely]]
      fail("Oodle commands need more {} than there are", what_);
    return select(wanted, item, otherwise);
  }

  [[gnu::always_inline]] size_t take() { return take_if(true, 0); }

  [[gnu::always_inline]] void finish() const {
    require_used_up(static_cast<size_t>(end_ - next_) / sizeof(T), what_);
  }

 private:
  const uint8_t* next_;
  const uint8_t* end_;
  const char* what_;
};

/// Writes the literals and matches of a sub-chunk. Copies move in wide steps where there is room to
/// overshoot, and are exact near the end. A delta literal is added to the byte at the last distance.
template <bool delta>
class LzWriter {
 public:
  LzWriter(const SubChunk& chunk, const Array& literals)
      : start_(chunk.out.data() - chunk.position),
        position_(chunk.position == 0 ? opening_size : chunk.position),
        literal_(literals.bytes.data()),
        literals_end_(literal_ + literals.bytes.size()) {
    stop_at(chunk.position + chunk.out.size());
  }

  [[gnu::always_inline]] size_t position() const { return position_; }
  [[gnu::always_inline]] size_t distance() const { return distance_; }

  /// Sets the position that commands must not write past, which starts as the end of the sub-chunk.
  [[gnu::always_inline]] void stop_at(size_t end) {
    end_ = end;
    roomy_end_ = end - std::min<size_t>(end, 8 + 16);
  }

  /// The common command: up to 8 literals, then a match of up to 16 bytes.
  [[gnu::always_inline]] void short_command(size_t literal_count, size_t distance, size_t match_size) {
    if (position_ < roomy_end_ && literal_ + literal_count <= literals_end_ && (!delta || distance_ >= 8) &&
        distance >= 8 && distance <= position_ + literal_count) [[likely]] {
      write_literals<Vector8>(0);
      literal_ += literal_count;
      position_ += literal_count;
      distance_ = distance;
      repeat<Vector8, 16>(0);
      position_ += match_size;
    } else {
      literals(literal_count);
      match(distance, match_size);
    }
  }

  [[gnu::always_inline]] void literals(size_t count) {
    if (count > literals_left()) [[unlikely]]
      fail("Oodle commands need more literals than there are");
    if (count + 16 <= room() && (delta ? distance_ >= 16 : count <= longest_inline_copy)) [[likely]] {
      size_t done = 0;
      do {
        write_literals<Vector16>(done);
        done += 16;
      } while (done < count);
    } else if (delta) {
      add_literals(checked_next(count), literal_, distance_, count);
    } else {
      std::memcpy(checked_next(count), literal_, count);
    }
    literal_ += count;
    position_ += count;
  }

  /// A `step` that covers most matches saves a branch that is hard to predict.
  template <size_t step = 32>
  [[gnu::always_inline]] void match(size_t distance, size_t count) {
    if (distance - 1 >= position_) [[unlikely]]
      fail("an Oodle match at position {} has the distance {}", position_, distance);
    distance_ = distance;
    if (count + step <= room() && distance >= 16 && count <= longest_inline_copy) [[likely]] {
      size_t done = 0;
      do {
        repeat<Vector16, step>(done);
        done += step;
      } while (done < count);
    } else {
      copy_match(checked_next(count), distance, count);
    }
    position_ += count;
  }

  [[gnu::always_inline]] void fill_with_literals() { literals(room()); }
  [[gnu::always_inline]] void finish() const { require_used_up(literals_left(), "literals"); }

 private:
  /// Beyond this, the wider vectors of `memcpy` pay for the call.
  static constexpr size_t longest_inline_copy = 256;

  [[gnu::always_inline]] size_t room() const { return end_ - position_; }
  [[gnu::always_inline]] size_t literals_left() const {
    return static_cast<size_t>(literals_end_ - literal_);
  }

  [[gnu::always_inline]] uint8_t* checked_next(size_t count) const {
    if (count > room()) [[unlikely]]
      fail("an Oodle command writes {} bytes where {} are left", count, room());
    return start_ + position_;
  }

  template <typename Vector>
  [[gnu::always_inline]] void write_literals(size_t offset) {
    uint8_t* const to = start_ + position_ + offset;
    auto bytes = load<Vector>(literal_ + offset);
    if constexpr (delta) bytes += load<Vector>(to - distance_);
    store(to, bytes);
  }

  template <typename Vector, size_t size>
  [[gnu::always_inline]] void repeat(size_t offset) {
    uint8_t* const to = start_ + position_ + offset;
    const uint8_t* const from = to - distance_;
#pragma GCC unroll 4
    for (size_t i = 0; i < size; i += sizeof(Vector)) store(to + i, load<Vector>(from + i));
  }

  uint8_t* start_;
  size_t position_;
  size_t end_ = 0;
  size_t roomy_end_ = 0;  ///< before it, the wide steps of a short command fit
  const uint8_t* literal_;
  const uint8_t* literals_end_;
  size_t distance_ = first_distance;
};

}  // namespace mipfs::oodle
