#pragma once

#include <functional>
#include <optional>

#include "formats/core/byte_source.hpp"

namespace mipfs {

/// A file's position in the listing of the source. It changes when files come and go.
using FileId = uint32_t;

/// Names a block of decoded bytes: where its stored form starts, and a `variant` that tells apart
/// different decodings of one place.
struct BlockKey {
  FileId file = 0;
  uint64_t offset = 0;
  uint64_t variant = 0;
  /// For a block that is read in one request, and that is about as cheap to decode as to ask for. It is
  /// kept only briefly, so that thousands of them cannot fill the cache.
  bool small = false;

  bool operator==(const BlockKey&) const = default;
};

/// What readers need from the world outside: the source's files, and a cache of decoded blocks.
/// It is thread-safe, and outlives every byte source made from it.
class Storage {
 public:
  virtual ~Storage() = default;

  /// Cheap, and holds no descriptor. Reads throw `std::system_error` if the file has changed.
  virtual SourcePtr file(FileId id) = 0;

  /// The block, from the cache or else from `decode`. Concurrent calls for one key decode once.
  virtual SharedBytes block(const BlockKey& key, const std::function<Buffer()>& decode) = 0;

  virtual std::optional<SharedBytes> cached_block(const BlockKey& key) = 0;
  virtual void drop_block(const BlockKey& key) = 0;

  /// False under `-o no_checksums`.
  virtual bool verifies_checksums() const = 0;
};

}  // namespace mipfs
