#pragma once

#include <atomic>

#include "cache/listing.hpp"
#include "cache/posix.hpp"

namespace mipfs {

/// The file is no longer what the listing saw. Its code is `ESTALE`.
class ChangedFileError : public std::system_error {
 public:
  explicit ChangedFileError(const std::string& path);
};

/// An open file of the source. It is read with `pread`: a mapping would raise SIGBUS when an update
/// truncates the file.
class ArchiveFile final : public ByteSource {
 public:
  /// Throws `std::system_error`.
  ArchiveFile(const Listing& listing, FileId id);

  /// Throws `ChangedFileError`. A write moves the file's times before its bytes, so if this passes, then
  /// all that was read until now is of the listed version.
  void require_unchanged() const;

  uint64_t bytes_read() const { return bytes_read_; }
  std::string origin(uint64_t offset) const override { return origin_in(listed_, offset); }
  static std::string origin_in(const ListedFile& file, uint64_t offset);

 private:
  void read_range(uint64_t offset, MutableBytes out) const override;

  const ListedFile& listed_;
  Descriptor fd_;
  mutable std::atomic<uint64_t> bytes_read_ = 0;
};

}  // namespace mipfs
