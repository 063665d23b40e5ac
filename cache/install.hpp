#pragma once

#include <filesystem>

#include "cache/index.hpp"
#include "cache/scanner.hpp"
#include "cache/source_storage.hpp"

namespace mipfs {

struct InstallOptions {
  std::filesystem::path index_folder{};  ///< empty to save no index
  size_t cache_bytes = size_t{256} << 20;
  bool best_tiers = false;
  ScanOptions scan{};
};

/// A source as it was when it was opened: its index, which never changes, and the way to its pixels.
/// It leaves no thread running, so the process may fork afterwards.
class Install {
 public:
  /// Uses the saved index as far as it still holds, scans the rest, and saves the result.
  /// Throws `std::system_error` if the source cannot be read at all.
  Install(const std::string& source, const InstallOptions& options);

  const Listing& listing() const { return listing_; }
  const Index& index() const { return index_; }
  const SourceStorage& storage() const { return storage_; }
  const ScanCounts& scan_counts() const { return scan_counts_; }
  size_t cache_bytes() const { return cache_bytes_; }

  /// Throws a `FormatError` for an id that the listing does not have.
  const ListedFile& file(FileId id) const;

  /// Thread-safe, and does no I/O.
  Texture open(uint32_t texture) const;

 private:
  Index up_to_date_index(const InstallOptions& options);

  Listing listing_;
  ScanCounts scan_counts_;
  Index index_;
  size_t cache_bytes_;
  mutable SourceStorage storage_;
};

}  // namespace mipfs
