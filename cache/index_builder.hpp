#pragma once

#include <functional>

#include "cache/index_layout.hpp"
#include "cache/scanner.hpp"

namespace mipfs {

/// An index that is ready to be written. Its records still lie where the scan left them, so that they are
/// never in memory twice.
struct IndexImage {
  IndexKeys keys{};
  std::string source;
  std::vector<FileRow> files;
  std::vector<FolderRow> folders;
  std::vector<TextureRow> textures;
  std::vector<ProblemRow> problems;
  RecordRuns records;
  size_t records_size = 0;
  std::string text;  ///< follows the records in the heap

  /// Gives the file's bytes, a block at a time.
  void write(const std::function<void(Bytes)>& out) const;
};

/// Sorts the findings into one tree. With `best_tiers`, each picture keeps only its highest tier.
IndexImage build_index(const Listing& listing, const std::vector<FileFindings>& findings, IndexKeys keys,
                       bool best_tiers);

}  // namespace mipfs
