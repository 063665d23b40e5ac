#include "formats/codecs/packed_entry.hpp"

#include <algorithm>
#include <mutex>

#include "formats/codecs/checksum.hpp"
#include "formats/core/limits.hpp"

namespace mipfs {
namespace {

/// The kernel turns a header read into 16 to 64 KiB, and the first read of a copy into 128 KiB.
constexpr uint64_t header_read_limit = 72 << 10;

BlockKey key_of(FileId file, const PackedEntry& entry) {
  return {file, entry.offset, entry.size << 32 | entry.crc.value_or(0), entry.size <= header_read_limit};
}

void require_crc(uint32_t found, uint32_t declared) {
  require(found == declared, "the entry's CRC-32 is {:08x}, but the archive declares {:08x}", found,
          declared);
}

Buffer decode_whole(const ByteSource& file, const PackedEntry& entry) {
  const SharedBytes packed = file.view(entry.offset, entry.packed_size);
  Buffer decoded(entry.size);
  traits_of(entry.codec).decode(packed.bytes(), decoded);
  return decoded;
}

/// Read in place. Its CRC is worked out from the bytes as they pass, so a copy reads them only once.
class StoredEntry final : public ByteSource {
 public:
  StoredEntry(Storage& storage, FileId file, const PackedEntry& entry)
      : ByteSource(entry.size),
        storage_(storage),
        file_(storage.file(file)),
        key_(key_of(file, entry)),
        declared_crc_(storage.verifies_checksums() && !storage.cached_block(verified_key()) ? entry.crc
                                                                                            : std::nullopt) {}

  void verify() const override {
    if (!declared_crc_) return;
    storage_.block(verified_key(), [this, declared = *declared_crc_] {
      const std::scoped_lock lock(mutex_);
      checksum_up_to(size());
      require_crc(crc_, declared);
      return Buffer();
    });
  }

  std::string origin(uint64_t offset) const override { return file_->origin(key_.offset + offset); }

 private:
  static constexpr uint64_t step = 128 << 10;

  /// An empty block in the cache, at an offset that no file has, records that the CRC held.
  BlockKey verified_key() const { return {key_.file, ~key_.offset, key_.variant, key_.small}; }

  void read_range(uint64_t offset, MutableBytes out) const override {
    file_->read(key_.offset + offset, out);
    if (!declared_crc_) return;
    const std::scoped_lock lock(mutex_);
    // Small gaps are the texture's own header, or requests that overtook one another.
    if (offset + out.size() <= checked_ || offset > checked_ + 4 * step) return;
    checksum_up_to(offset);
    crc_ = crc32_of(out.subspan(checked_ - offset), crc_);
    checked_ = offset + out.size();
  }

  void checksum_up_to(uint64_t end) const {
    while (checked_ < end) {
      const SharedBytes piece = file_->view(key_.offset + checked_, std::min(step, end - checked_));
      crc_ = crc32_of(piece.bytes(), crc_);
      checked_ += piece.size();
    }
  }

  Storage& storage_;
  SourcePtr file_;
  BlockKey key_;
  std::optional<uint32_t> declared_crc_;  ///< if it has yet to be checked
  mutable std::mutex mutex_;
  mutable uint64_t checked_ = 0;  ///< `crc_` covers this many bytes
  mutable uint32_t crc_ = 0;
};

class CompressedEntry final : public ByteSource {
 public:
  CompressedEntry(Storage& storage, FileId file, const PackedEntry& entry)
      : ByteSource(entry.size),
        storage_(storage),
        file_(storage.file(file)),
        key_(key_of(file, entry)),
        entry_(entry) {}

  void verify() const override { whole(); }
  void prepare() const override { whole(); }
  void release() const override { storage_.drop_block(key_); }

  std::string origin(uint64_t offset) const override {
    return fmt::format("byte {} of the {} stream at {}", offset, traits_of(entry_.codec).name,
                       file_->origin(entry_.offset));
  }

 private:
  void read_range(uint64_t offset, MutableBytes out) const override {
    std::memcpy(out.data(), view_range(offset, out.size()).data(), out.size());
  }

  SharedBytes view_range(uint64_t offset, size_t size) const override {
    const uint64_t end = offset + size;
    const bool header_read = end <= header_read_limit && end <= entry_.size / 2;
    return (header_read ? start(end) : whole()).slice(offset, size);
  }

  SharedBytes start(size_t size) const {
    if (auto cached = storage_.cached_block(key_)) return *std::move(cached);
    const std::scoped_lock lock(mutex_);
    if (held_.size() < size) {
      // Doubling keeps a run of small reads from decoding the same bytes over and over.
      held_ = SharedBytes(read_entry_start(*file_, entry_, std::max(size, 2 * held_.size())));
    }
    return held_;
  }

  SharedBytes whole() const {
    const std::scoped_lock lock(mutex_);
    if (!holds_whole_) {
      held_ = storage_.block(key_, [this] {
        Buffer decoded = decode_whole(*file_, entry_);
        if (entry_.crc && storage_.verifies_checksums()) require_crc(crc32_of(decoded), *entry_.crc);
        return decoded;
      });
      holds_whole_ = true;
    }
    return held_;
  }

  Storage& storage_;
  SourcePtr file_;
  BlockKey key_;
  PackedEntry entry_;
  mutable std::mutex mutex_;
  mutable SharedBytes held_;
  mutable bool holds_whole_ = false;
};

}  // namespace

void PackedEntry::check(uint64_t file_size) const {
  require(size <= max_decoded_bytes, "the entry declares {} bytes, past the limit of 2 GiB", size);
  require(packed_size <= UINT32_MAX, "the entry takes {} packed bytes, past the limit of 4 GiB", packed_size);
  require(fits(offset, packed_size, file_size),
          "the entry's {} bytes at {} pass the end of the archive, at {}", packed_size, offset, file_size);
  const CodecTraits& traits = traits_of(codec);
  require(size <= packed_size * traits.max_expansion,
          "the entry declares {} bytes, more than {} {} bytes can give", size, packed_size, traits.name);
}

void PackedEntry::write_to(ByteWriter& out) const {
  out.u64(offset).u32(packed_size).u32(size).u8(static_cast<uint8_t>(codec)).u8(crc ? 1 : 0);
  if (crc) out.u32(*crc);
}

PackedEntry PackedEntry::read_from(Cursor& in) {
  PackedEntry entry{in.u64(), in.u32(), in.u32(), Codec{in.u8()}};
  if (in.u8() != 0) entry.crc = in.u32();
  return entry;
}

Buffer read_entry_start(const ByteSource& file, const PackedEntry& entry, size_t size) {
  entry.check(file.size());
  Buffer start(std::min<uint64_t>(size, entry.size));
  if (entry.codec == Codec::stored) {
    file.read(entry.offset, start);
    return start;
  }
  if (const auto decode_start = traits_of(entry.codec).decode_start) {
    // Code tables come first and data may not shrink, hence the margin.
    for (uint64_t input = start.size() + start.size() / 8 + 256;; input *= 4) {
      if (decode_start(file.view(entry.offset, std::min(input, entry.packed_size)).bytes(), start))
        return start;
      if (input >= entry.packed_size) break;
    }
  }
  // Either the codec cannot stop early, or the stream is damaged and this says how.
  std::memcpy(start.data(), decode_whole(file, entry).data(), start.size());
  return start;
}

SourcePtr open_entry(Storage& storage, FileId file, const PackedEntry& entry) {
  entry.check(storage.file(file)->size());
  if (entry.codec == Codec::stored) return std::make_shared<StoredEntry>(storage, file, entry);
  return std::make_shared<CompressedEntry>(storage, file, entry);
}

}  // namespace mipfs
