#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/core/storage.hpp"

namespace mipfs {

/// Changes whenever the file's content may have, and is never 0. It takes in the status-change time,
/// which no program can set back, and leaves out the device and inode, which a reboot can change.
uint64_t stamp_of(const struct stat& status);

struct ListedFile {
  std::string path;  ///< below the root
  uint64_t size = 0;
  uint64_t stamp = 0;
  timespec modified{};
  bool scanned = true;  ///< false for the neighbours of a source that is one file
};

/// A folder or file that could not be looked at.
struct ListingFailure {
  std::string path;
  std::string reason;
};

/// The regular files of a source, as they were at one moment.
struct Listing {
  std::string source;             ///< absolute, and free of links
  std::string root;               ///< the same, or its folder if the source is one file
  std::vector<ListedFile> files;  ///< by path; a `FileId` is a position in it
  std::vector<ListingFailure> failures;
  /// The real paths of the source and of what its links lead to. Nothing may be written within any of them.
  std::vector<std::string> reach{};

  /// Changes if any file comes, goes or changes.
  uint64_t digest() const;

  /// The file called `name`, in any letter case, in the same folder as `file`.
  std::optional<FileId> neighbour(FileId file, std::string_view name) const;
};

/// Follows symbolic links but enters no folder twice, none that holds the source, and no mipfs mount.
/// Throws `std::system_error` only if the source itself cannot be read.
Listing list_source(const std::string& source);

}  // namespace mipfs
