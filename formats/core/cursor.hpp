#pragma once

#include <bit>
#include <string_view>

#include "formats/core/bytes.hpp"
#include "formats/core/error.hpp"

namespace mipfs {

/// Reads fields from untrusted bytes. Going past the end throws a `FormatError` that names `what`.
class Cursor {
 public:
  /// `what` must outlive the cursor: pass a literal, such as "the blob table".
  Cursor(Bytes bytes, std::string_view what, std::endian order = std::endian::little)
      : bytes_(bytes), what_(what), order_(order) {}

  size_t position() const { return position_; }
  size_t remaining() const { return bytes_.size() - position_; }

  Cursor& seek(uint64_t position) {
    check(position, 0);
    position_ = position;
    return *this;
  }

  Cursor& skip(uint64_t size) {
    bytes(size);
    return *this;
  }

  /// A second cursor on the same bytes: `header.at(0x1C).u32()`.
  Cursor at(uint64_t position) const { return Cursor(*this).seek(position); }

  Bytes bytes(uint64_t size) {
    check(position_, size);
    position_ += size;
    return bytes_.subspan(position_ - size, size);
  }

  std::string_view text(uint64_t size) { return as_text(bytes(size)); }

  template <std::unsigned_integral T>
  T read() {
    const T value = load<T>(bytes(sizeof(T)).data());
    return order_ == std::endian::little ? value : byte_swap(value);
  }

  uint8_t u8() { return read<uint8_t>(); }
  uint16_t u16() { return read<uint16_t>(); }
  uint32_t u32() { return read<uint32_t>(); }
  uint64_t u64() { return read<uint64_t>(); }

 private:
  void check(uint64_t offset, uint64_t size) const {
    require(fits(offset, size, bytes_.size()), "{} is cut short: it has {} bytes, and {} are needed at {}",
            what_, bytes_.size(), size, offset);
  }

  Bytes bytes_;
  std::string_view what_;
  std::endian order_;
  size_t position_ = 0;
};

}  // namespace mipfs
