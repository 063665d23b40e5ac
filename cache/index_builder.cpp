#include "cache/index_builder.hpp"

#include <algorithm>
#include <map>

#include "cache/clashes.hpp"
#include "cache/records.hpp"
#include "cache/safe_text.hpp"
#include "formats/codecs/checksum.hpp"
#include "formats/family.hpp"

namespace mipfs {
namespace {

HeapRange heap_range(size_t offset, size_t size) {
  require(fits(offset, size, UINT32_MAX), "the source has too many textures: its index would pass 4 GiB");
  return {static_cast<uint32_t>(offset), static_cast<uint32_t>(size)};
}

class Builder {
 public:
  Builder(const Listing& listing, bool best_tiers, IndexImage& image)
      : listing_(listing), best_tiers_(best_tiers), image_(image) {}

  void add_files(const std::vector<FileFindings>& findings) {
    for (const FileFindings& file : findings) {
      for (const RecordRuns* runs : {&file.scanned, &file.linked}) {
        for (const SharedBytes& run : *runs) image_.records_size += run.size();
      }
    }
    for (FileId id = 0; id < findings.size(); ++id) {
      const FileFindings& file = findings[id];
      const HeapRange path = add_text(listing_.files[id].path);
      const size_t start = next_run_;
      for (const SharedBytes& run : file.scanned) add_run(run, id, path);
      const uint64_t stamp = file.failed ? 0 : listing_.files[id].stamp;
      image_.files.push_back({stamp, path, heap_range(start, next_run_ - start), file.family});
      for (const SharedBytes& run : file.linked) add_run(run, id, path);
      if (file.failed) image_.keys.tree = 0;
    }
    for (const ListingFailure& failure : listing_.failures) {
      image_.problems.push_back({add_text(failure.path), {}, add_text(failure.reason)});
    }
  }

  void lay_out_tree() {
    image_.textures.reserve(texture_count_);
    image_.folders.reserve(folders_.size());
    image_.folders.emplace_back();
    lay_out(folders_.front(), 0);
  }

 private:
  struct Folder {
    std::string_view name;
    std::map<std::string, Folder*, std::less<>> subfolders{};  ///< by folded name
    std::vector<PlacedTexture> textures{};
  };

  HeapRange add_text(std::string_view text) {
    const HeapRange range = heap_range(image_.records_size + image_.text.size(), text.size());
    image_.text.append(text);
    return range;
  }

  void add_run(const SharedBytes& run, FileId file, HeapRange path) {
    const auto in_heap = [&](std::string_view text) {
      return heap_range(next_run_ + static_cast<size_t>(bytes_of(text).data() - run.data()), text.size());
    };
    for_each_record(run, [&](const Record& record) {
      if (record.kind() == RecordKind::problem) {
        image_.problems.push_back({path, in_heap(record.problem().entry), in_heap(record.problem().reason)});
      } else if (record.kind() == RecordKind::texture) {
        const FoundTexture found = record.texture();
        const TextureRow row{in_heap(found.name), heap_range(next_run_ + record.offset(), 0).offset, file,
                             newest_file_of(found, file), 0};
        folder_at(found.folder)
            .textures.push_back({found.name, row, static_cast<uint32_t>(found.identity), found.tier,
                                 found.info.format().is_float()});
        ++texture_count_;
      }
    });
    next_run_ += run.size();
    image_.records.push_back(run);
  }

  Folder& folder_at(std::string_view path) {
    Folder*& known = folders_by_path_[path];
    if (known != nullptr) return *known;
    Folder* folder = &folders_.front();
    for (size_t depth = 0; !path.empty(); ++depth) {
      require(depth < max_folder_depth, "a saved folder is nested too deeply");
      const std::string_view name = path.substr(0, path.find('/'));
      path.remove_prefix(std::min(path.size(), name.size() + 1));
      std::string folded;
      append_folded(folded, name);
      Folder*& subfolder = folder->subfolders[std::move(folded)];
      if (subfolder == nullptr) subfolder = &folders_.emplace_back(Folder{name});
      // Of several spellings the first in byte order wins, whichever was met first.
      subfolder->name = std::min(subfolder->name, name);
      folder = subfolder;
    }
    known = folder;
    return *folder;
  }

  void lay_out(Folder& folder, uint32_t index) {
    std::vector<Folder*> subfolders;
    subfolders.reserve(folder.subfolders.size());
    for (const auto& [folded, subfolder] : folder.subfolders) subfolders.push_back(subfolder);
    std::ranges::sort(subfolders, {}, &Folder::name);

    FolderRow row = image_.folders[index];
    row.newest_file = no_file;
    add_textures(std::move(folder.textures), subfolders, index, row);
    row.first_folder = static_cast<uint32_t>(image_.folders.size());
    row.folders = static_cast<uint32_t>(subfolders.size());
    for (const Folder* subfolder : subfolders) {
      FolderRow& added = image_.folders.emplace_back();
      added.name = add_text(subfolder->name);
      added.parent = index;
    }
    for (uint32_t at = 0; at < row.folders; ++at) {
      lay_out(*subfolders[at], row.first_folder + at);
      const FolderRow& done = image_.folders[row.first_folder + at];
      row.float_textures += done.float_textures;
      row.newest_file = newer(row.newest_file, done.newest_file);
    }
    image_.folders[index] = row;
  }

  void add_textures(std::vector<PlacedTexture> textures, std::span<Folder* const> subfolders, uint32_t folder,
                    FolderRow& row) {
    std::vector<std::string_view> subfolder_names(subfolders.size());
    std::ranges::transform(subfolders, subfolder_names.begin(), &Folder::name);
    std::deque<std::string> new_names;
    if (best_tiers_) mark_lower_tiers(textures);
    settle_clashes(textures, subfolder_names, new_names);
    // Only now, so that a texture has one name with and without the lower tiers.
    std::erase_if(textures, [](const PlacedTexture& texture) { return texture.outranked; });
    std::ranges::sort(textures, {}, &PlacedTexture::name);

    row.first_texture = static_cast<uint32_t>(image_.textures.size());
    row.textures = static_cast<uint32_t>(textures.size());
    for (PlacedTexture& texture : textures) {
      if (texture.renamed) texture.row.name = add_text(texture.name);
      texture.row.folder = folder;
      image_.textures.push_back(texture.row);
      row.float_textures += texture.is_float ? 1 : 0;
      row.newest_file = newer(row.newest_file, texture.row.newest_file);
    }
  }

  FileId newest_file_of(const FoundTexture& texture, FileId file) const {
    for (const FileId other : texture.family->linked_files(texture.locator)) {
      require(other < listing_.files.size(), "a locator names file {} of {}", other, listing_.files.size());
      file = newer(file, other);
    }
    return file;
  }

  FileId newer(FileId a, FileId b) const {
    if (a == no_file || a == b) return b;
    const auto time = [&](FileId id) {
      return std::pair(listing_.files[id].modified.tv_sec, listing_.files[id].modified.tv_nsec);
    };
    return time(b) > time(a) ? b : a;
  }

  static constexpr FileId no_file = UINT32_MAX;

  const Listing& listing_;
  bool best_tiers_;
  IndexImage& image_;
  size_t next_run_ = 0;  ///< where in the heap it will lie
  size_t texture_count_ = 0;
  std::deque<Folder> folders_{1};
  std::unordered_map<std::string_view, Folder*> folders_by_path_;
};

/// Gathers bytes into the blocks over which the checksum runs.
class BlockWriter {
 public:
  explicit BlockWriter(const std::function<void(Bytes)>& out) : out_(out) {}

  void add(Bytes bytes) {
    while (!bytes.empty()) {
      const size_t size = std::min(bytes.size(), index_block_size - block_.size());
      block_.bytes(bytes.first(size));
      bytes = bytes.subspan(size);
      if (block_.size() == index_block_size) flush();
    }
  }

  template <typename Row>
  void add_rows(const std::vector<Row>& rows) {
    static_assert(std::has_unique_object_representations_v<Row>);
    add({reinterpret_cast<const uint8_t*>(rows.data()), rows.size() * sizeof(Row)});
  }

  void finish() {
    if (block_.size() > 0) flush();
    out_(object_bytes(checksum_));
  }

 private:
  void flush() {
    checksum_ = hash_of(block_.written(), checksum_);
    out_(block_.written());
    block_.clear();
  }

  const std::function<void(Bytes)>& out_;
  ByteWriter block_;
  uint64_t checksum_ = 0;
};

}  // namespace

void IndexImage::write(const std::function<void(Bytes)>& out) const {
  const auto count = [](const auto& items) { return static_cast<uint32_t>(items.size()); };
  const IndexHeader header{index_magic,
                           count(source),
                           count(files),
                           count(folders),
                           count(textures),
                           count(problems),
                           heap_range(0, records_size + text.size()).size,
                           keys};
  BlockWriter writer(out);
  writer.add(object_bytes(header));
  writer.add(bytes_of(source));
  writer.add_rows(files);
  writer.add_rows(folders);
  writer.add_rows(textures);
  writer.add_rows(problems);
  for (const SharedBytes& run : records) writer.add(run);
  writer.add(bytes_of(text));
  writer.finish();
}

IndexImage build_index(const Listing& listing, const std::vector<FileFindings>& findings, IndexKeys keys,
                       bool best_tiers) {
  IndexImage image;
  image.keys = keys;
  image.source = listing.source;
  Builder builder(listing, best_tiers, image);
  builder.add_files(findings);
  builder.lay_out_tree();
  return image;
}

}  // namespace mipfs
