#pragma once

#include <algorithm>

#include "formats/core/cursor.hpp"

namespace mipfs::oodle {

/// `count` bits of `word`, from bit `first` up.
constexpr size_t field(uint64_t word, size_t first, size_t count) {
  return (word >> first) & ((uint64_t{1} << count) - 1);
}

/// Headers are big-endian, and the numbers behind them little-endian.
inline uint64_t big_endian(Cursor& in, size_t size) {
  uint64_t value = 0;
  for (const uint8_t byte : in.bytes(size)) value = value << 8 | byte;
  return value;
}

inline size_t u24(Cursor& in) {
  const Bytes bytes = in.bytes(3);
  return load<uint16_t>(bytes.data()) | size_t{bytes[2]} << 16;
}

inline uint8_t next_byte(Cursor in) { return in.u8(); }

inline Bytes rest_of(Cursor& in) { return in.bytes(in.remaining()); }

/// `size` bytes at `offset`, or as many as there are.
inline MutableBytes piece_at(MutableBytes whole, size_t offset, size_t size) {
  return whole.subspan(offset, std::min(size, whole.size() - offset));
}

inline void require_used_up(size_t left, const char* what) {
  require(left == 0, "Oodle {} are left over: {}", what, left);
}

}  // namespace mipfs::oodle
