#include "formats/core/byte_writer.hpp"

namespace mipfs {

ByteWriter& ByteWriter::bytes(Bytes bytes) {
  // Most of what is written is a header or a locator, which this spares several reallocations.
  if (bytes_.capacity() == 0) bytes_.reserve(160);
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  return *this;
}

ByteWriter& ByteWriter::zeros(size_t count) {
  bytes_.resize(bytes_.size() + count);
  return *this;
}

}  // namespace mipfs
