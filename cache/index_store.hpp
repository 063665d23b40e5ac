#pragma once

#include <filesystem>
#include <optional>

#include "cache/index.hpp"
#include "cache/index_builder.hpp"
#include "cache/posix.hpp"

namespace mipfs {

/// `$XDG_CACHE_HOME/mipfs` or `~/.cache/mipfs`, and empty if neither variable is set.
std::filesystem::path default_index_folder();

/// The saved index of one source. It is only a cache: whatever goes wrong here costs a scan and no more.
class IndexStore {
 public:
  /// Nothing is saved if `folder` is empty or lies within the source's reach.
  IndexStore(const std::filesystem::path& folder, const Listing& listing);

  /// Nothing if there is none, or it is damaged or another user's.
  std::optional<Index> load() const;

  /// Replaces the saved index in one step and maps it, or keeps the image in memory if that fails.
  /// It also removes the indexes of sources that are gone, and what killed processes left half written.
  Index save(IndexImage image) const;

 private:
  Descriptor write_file(const IndexImage& image) const;
  void remove_leftovers() const;

  std::filesystem::path path_;
};

}  // namespace mipfs
