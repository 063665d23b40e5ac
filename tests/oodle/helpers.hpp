#pragma once

#include <sstream>

#include "formats/codecs/codec.hpp"
#include "formats/codecs/oodle/arrays.hpp"
#include "tests/fixtures/oodle_examples.hpp"
#include "tests/support/matchers.hpp"

namespace mipfs::testing {

/// From hexadecimal bytes with spaces between them.
inline ByteVector hex(const std::string& text) {
  std::istringstream in(text);
  ByteVector bytes;
  for (unsigned byte = 0; in >> std::hex >> byte;) bytes.push_back(static_cast<uint8_t>(byte));
  return bytes;
}

inline ByteVector decoded(Bytes stream, size_t size) {
  ByteVector out(size);
  traits_of(Codec::oodle).decode(stream, out);
  return out;
}

inline ByteVector decoded_array(Bytes stored, size_t limit = 1 << 17) {
  Cursor in(stored, "the array");
  const oodle::Array array = oodle::ArrayReader(limit).read(in, limit, "test");
  EXPECT_EQ(in.remaining(), 0U);
  return {array.bytes.begin(), array.bytes.end()};
}

}  // namespace mipfs::testing
