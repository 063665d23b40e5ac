#include "cache/archive_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>

namespace mipfs {

ChangedFileError::ChangedFileError(const std::string& path)
    : std::system_error(ESTALE, std::generic_category(),
                        path + " has changed since it was scanned; mount again to see its new content") {}

ArchiveFile::ArchiveFile(const Listing& listing, FileId id)
    : ByteSource(listing.files[id].size),
      listed_(listing.files[id]),
      // Without O_NONBLOCK, a FIFO that took the file's place would hang this.
      fd_(open((listing.root + "/" + listed_.path).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)) {
  if (fd_) return;
  if (errno == ENOENT || errno == ENOTDIR) throw ChangedFileError(listed_.path);
  throw_errno(listed_.path);
}

void ArchiveFile::require_unchanged() const {
  struct stat status{};
  if (fstat(fd_.get(), &status) != 0) throw_errno(listed_.path);
  if (stamp_of(status) != listed_.stamp) throw ChangedFileError(listed_.path);
}

std::string ArchiveFile::origin_in(const ListedFile& file, uint64_t offset) {
  return fmt::format("byte {} of {}", offset, file.path);
}

void ArchiveFile::read_range(uint64_t offset, MutableBytes out) const {
  bytes_read_.fetch_add(out.size(), std::memory_order_relaxed);
  while (!out.empty()) {
    const ssize_t size =
        TEMP_FAILURE_RETRY(pread(fd_.get(), out.data(), out.size(), static_cast<off_t>(offset)));
    if (size <= 0) {
      const int code = size < 0 ? errno : EIO;
      require_unchanged();
      throw std::system_error(code, std::generic_category(), listed_.path);
    }
    offset += static_cast<size_t>(size);
    out = out.subspan(static_cast<size_t>(size));
  }
}

}  // namespace mipfs
