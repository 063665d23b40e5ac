#include "cache/install.hpp"

#include "cache/index_store.hpp"
#include "cache/index_version.hpp"
#include "formats/codecs/checksum.hpp"
#include "formats/family.hpp"

namespace mipfs {

Install::Install(const std::string& source, const InstallOptions& options)
    : listing_(list_source(source)),
      index_(up_to_date_index(options)),
      cache_bytes_(options.cache_bytes),
      storage_(listing_, options.cache_bytes, options.scan.checksums) {}

Index Install::up_to_date_index(const InstallOptions& options) {
  const IndexKeys keys{.scan = hash_of(listing_.source, index_version() + (options.scan.checksums ? 1 : 0)),
                       .tree = hash_of(options.best_tiers ? "best" : "all", listing_.digest()) | 1};
  const IndexStore store(options.index_folder, listing_);
  std::optional<Index> saved = store.load();
  if (saved && saved->keys().scan != keys.scan) saved.reset();
  if (saved && saved->keys().tree == keys.tree) return *std::move(saved);

  const auto scan = [&](std::optional<Index> reused) {
    const ScanResult result = scan_source(listing_, reused ? &*reused : nullptr, options.scan);
    reused.reset();
    scan_counts_ = result.counts;
    return build_index(listing_, result.files, keys, options.best_tiers);
  };
  try {
    if (saved) return store.save(scan(std::move(saved)));
  } catch (const FormatError&) {  // NOLINT(bugprone-empty-catch): its checksum holds, but it makes no sense
  }
  return store.save(scan(std::nullopt));
}

const ListedFile& Install::file(FileId id) const {
  require(id < listing_.files.size(), "the index names file {} of {}", id, listing_.files.size());
  return listing_.files[id];
}

Texture Install::open(uint32_t texture) const {
  const TextureRow row = index_.texture(texture);
  const FoundTexture found = index_.record(row).texture();
  SourcePtr pixels = found.family->open(found.info, found.locator, row.file, storage_);
  require(pixels->size() == found.info.total_bytes(), "the texture has {} bytes of pixels, not {}",
          pixels->size(), found.info.total_bytes());
  return {found.info, std::move(pixels)};
}

}  // namespace mipfs
