#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/core/byte_writer.hpp"
#include "formats/core/bytes.hpp"

namespace mipfs {

/// Bytes of a known size that any number of threads may read at any offset.
/// Files, slices, decoded entries, untiled surfaces and whole image files are all of this kind.
class ByteSource {
 public:
  explicit ByteSource(uint64_t size) : size_(size) {}
  virtual ~ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;

  uint64_t size() const { return size_; }

  /// Fills all of `out` or throws. A range past the end is a `FormatError`.
  void read(uint64_t offset, MutableBytes out) const;

  /// The same bytes, without a copy if they already lie in memory.
  SharedBytes view(uint64_t offset, size_t size) const;

  /// Throws unless every checksum over these bytes holds. A read of a part may skip a checksum that
  /// covers much more than the part, so call this before vouching for a whole file.
  virtual void verify() const {}

  /// A hint that all these bytes will be read soon, so whatever is compressed may be decoded into the cache.
  virtual void prepare() const {}

  /// A hint that these bytes will not be read again soon, so the cache may drop what was decoded for them.
  virtual void release() const {}

  /// For people: where the byte at `offset` is stored.
  virtual std::string origin(uint64_t offset) const = 0;

 protected:
  /// Both are given a range that is in bounds and not empty.
  virtual void read_range(uint64_t offset, MutableBytes out) const = 0;
  virtual SharedBytes view_range(uint64_t offset, size_t size) const;

 private:
  uint64_t size_;
};

using SourcePtr = std::shared_ptr<const ByteSource>;

struct Range {
  SourcePtr source;
  uint64_t offset = 0;
  uint64_t size = 0;
};

SourcePtr memory_source(ByteVector bytes);

/// The ranges one after another. A range that leaves its source is a `FormatError`.
SourcePtr join(std::vector<Range> ranges);

SourcePtr slice(SourcePtr source, uint64_t offset, uint64_t size);

}  // namespace mipfs
