#include "cache/source_storage.hpp"

#include "formats/codecs/checksum.hpp"
#include "formats/core/error.hpp"

namespace mipfs {
namespace {

/// Beside its bytes, a block costs its nodes in the cache and the allocator's headers.
size_t weight_of(const SharedBytes& block) { return block.size() + 256; }

size_t small_share(size_t cache_bytes) { return std::min<size_t>(cache_bytes / 8, 2 << 20); }

}  // namespace

class SourceStorage::PooledFile final : public ByteSource {
 public:
  PooledFile(SourceStorage& storage, FileId id)
      : ByteSource(storage.listing_.files[id].size), storage_(storage), id_(id) {}

  std::string origin(uint64_t offset) const override {
    return ArchiveFile::origin_in(storage_.listing_.files[id_], offset);
  }

 private:
  void read_range(uint64_t offset, MutableBytes out) const override {
    const auto file = storage_.open_files_.get(
        id_, [this] { return std::make_shared<const ArchiveFile>(storage_.listing_, id_); });
    file->read(offset, out);
    file->require_unchanged();
    storage_.bytes_read_.fetch_add(out.size(), std::memory_order_relaxed);
  }

  SourceStorage& storage_;
  FileId id_;
};

size_t SourceStorage::HashKey::operator()(const BlockKey& key) const {
  return hash_of(object_bytes(std::array{key.offset, key.variant}), key.file);
}

SourceStorage::SourceStorage(const Listing& listing, size_t cache_bytes, bool checksums)
    : listing_(listing),
      checksums_(checksums),
      open_files_(max_open_files, [](const std::shared_ptr<const ArchiveFile>&) { return size_t{1}; }),
      blocks_(cache_bytes - small_share(cache_bytes), weight_of),
      small_blocks_(small_share(cache_bytes), weight_of) {}

SourcePtr SourceStorage::file(FileId id) {
  require(id < listing_.files.size(), "the index names file {} of {}", id, listing_.files.size());
  return std::make_shared<PooledFile>(*this, id);
}

SharedBytes SourceStorage::block(const BlockKey& key, const std::function<Buffer()>& decode) {
  return cache_for(key).get(key, [&] {
    blocks_decoded_.fetch_add(1, std::memory_order_relaxed);
    return SharedBytes(decode());
  });
}

}  // namespace mipfs
