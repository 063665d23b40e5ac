#pragma once

#include <functional>

#include "cache/listing.hpp"

namespace mipfs {

class Index;

/// Runs of records, each whole in itself.
using RecordRuns = std::vector<SharedBytes>;

struct FileFindings {
  RecordRuns scanned;  ///< a later mount reuses these while the file stays the same
  RecordRuns linked;
  uint8_t family = 0;   ///< see `number_of`
  bool failed = false;  ///< for a reason that may pass, so the next mount tries again
};

struct ScanCounts {
  size_t files_to_scan = 0;
  size_t files_scanned = 0;
  size_t textures_found = 0;
  uint64_t bytes_read = 0;
};

struct ScanOptions {
  unsigned threads = 0;  ///< 0 to choose
  bool checksums = true;
  /// Called several times a second, on the thread that asked for the scan.
  std::function<void(const ScanCounts&)> progress{};
};

struct ScanResult {
  std::vector<FileFindings> files;  ///< by `FileId`
  ScanCounts counts;
};

/// Scans the files that `saved` does not have as they are now, then lets the families link all of them.
/// `saved` may be null.
ScanResult scan_source(const Listing& listing, const Index* saved, const ScanOptions& options);

}  // namespace mipfs
