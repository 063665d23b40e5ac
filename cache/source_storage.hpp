#pragma once

#include "cache/archive_file.hpp"
#include "cache/lru_cache.hpp"

namespace mipfs {

/// Serves a listing's files from a bounded number of descriptors, and caches decoded blocks.
class SourceStorage final : public Storage {
 public:
  /// An install has 9,000 archives, and a process may be allowed as few as 256 descriptors.
  static constexpr size_t max_open_files = 64;

  SourceStorage(const Listing& listing, size_t cache_bytes, bool checksums);

  SourcePtr file(FileId id) override;
  SharedBytes block(const BlockKey& key, const std::function<Buffer()>& decode) override;
  std::optional<SharedBytes> cached_block(const BlockKey& key) override { return cache_for(key).find(key); }
  void drop_block(const BlockKey& key) override { cache_for(key).erase(key); }
  bool verifies_checksums() const override { return checksums_; }

  uint64_t bytes_read() const { return bytes_read_; }
  uint64_t blocks_decoded() const { return blocks_decoded_; }
  size_t cached_bytes() const { return blocks_.weight() + small_blocks_.weight(); }

 private:
  class PooledFile;
  struct HashKey {
    size_t operator()(const BlockKey& key) const;
  };

  using BlockCache = LruCache<BlockKey, SharedBytes, HashKey>;

  BlockCache& cache_for(const BlockKey& key) { return key.small ? small_blocks_ : blocks_; }

  const Listing& listing_;
  bool checksums_;
  LruCache<FileId, std::shared_ptr<const ArchiveFile>> open_files_;
  BlockCache blocks_;
  BlockCache small_blocks_;
  std::atomic<uint64_t> bytes_read_ = 0;
  std::atomic<uint64_t> blocks_decoded_ = 0;
};

}  // namespace mipfs
