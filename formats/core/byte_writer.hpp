#pragma once

#include <bit>
#include <string_view>
#include <vector>

#include "formats/core/bytes.hpp"

namespace mipfs {

using ByteVector = std::vector<uint8_t>;

/// Appends fields to a growing byte string: the counterpart of `Cursor`.
/// Each method keeps the low bits of its argument, so check ranges before writing.
class ByteWriter {
 public:
  explicit ByteWriter(std::endian order = std::endian::little) : order_(order) {}

  ByteWriter& u8(uint64_t value) { return write(static_cast<uint8_t>(value)); }
  ByteWriter& u16(uint64_t value) { return write(static_cast<uint16_t>(value)); }
  ByteWriter& u32(uint64_t value) { return write(static_cast<uint32_t>(value)); }
  ByteWriter& u64(uint64_t value) { return write(value); }
  ByteWriter& bytes(Bytes bytes);
  ByteWriter& text(std::string_view text) { return bytes(bytes_of(text)); }
  ByteWriter& zeros(size_t count);
  /// Appends zeros up to a multiple of `step`.
  ByteWriter& align(size_t step) { return zeros(round_up(size(), step) - size()); }

  size_t size() const { return bytes_.size(); }
  Bytes written() const { return bytes_; }
  void clear() { bytes_.clear(); }
  ByteVector take() { return std::exchange(bytes_, {}); }

 private:
  template <std::unsigned_integral T>
  ByteWriter& write(T value) {
    if (order_ != std::endian::little) value = byte_swap(value);
    return bytes({reinterpret_cast<const uint8_t*>(&value), sizeof value});
  }

  ByteVector bytes_;
  std::endian order_;
};

}  // namespace mipfs
