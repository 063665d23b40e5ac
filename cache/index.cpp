#include "cache/index.hpp"

#include "cache/safe_text.hpp"
#include "formats/codecs/checksum.hpp"

namespace mipfs {
namespace {

uint64_t checksum_of(Bytes bytes) {
  uint64_t checksum = 0;
  for (size_t at = 0; at < bytes.size(); at += index_block_size) {
    checksum = hash_of(bytes.subspan(at, std::min(index_block_size, bytes.size() - at)), checksum);
  }
  return checksum;
}

}  // namespace

Index::Index(const SharedBytes& bytes) {
  Cursor in(bytes, "the index");
  header_ = load<IndexHeader>(in.bytes(sizeof header_).data());
  require(header_.magic == index_magic, "the file is no index");
  in.skip(header_.source_size);
  files_ = in.bytes(header_.files * sizeof(FileRow));
  folders_ = in.bytes(header_.folders * sizeof(FolderRow));
  textures_ = in.bytes(header_.textures * sizeof(TextureRow));
  problems_ = in.bytes(header_.problems * sizeof(ProblemRow));
  const size_t heap_at = in.position();
  const size_t checked = in.skip(header_.heap_size).position();
  require(in.u64() == checksum_of(bytes.bytes().first(checked)) && in.remaining() == 0,
          "the index is damaged");
  heap_ = bytes.slice(heap_at, header_.heap_size);
}

FolderRow Index::folder(uint32_t index) const {
  const auto folder = row<FolderRow>(folders_, index);
  // Rows that only point down the table cannot make a loop.
  require((index == 0 || folder.parent < index) && folder.first_folder > index &&
              fits(folder.first_folder, folder.folders, header_.folders) &&
              fits(folder.first_texture, folder.textures, header_.textures),
          "folder {} of the index is damaged", index);
  return folder;
}

std::string_view Index::text(HeapRange range) const {
  return Cursor(heap_, "the index's heap").seek(range.offset).text(range.size);
}

std::optional<uint32_t> Index::find_folder(const FolderRow& parent, std::string_view name) const {
  const auto found =
      bisect(parent.folders, name, [&](uint32_t at) { return text(folder(parent.first_folder + at).name); });
  return found ? std::optional(parent.first_folder + *found) : std::nullopt;
}

std::optional<uint32_t> Index::find_texture(const FolderRow& parent, std::string_view name) const {
  const auto found = bisect(parent.textures, name,
                            [&](uint32_t at) { return text(texture(parent.first_texture + at).name); });
  return found ? std::optional(parent.first_texture + *found) : std::nullopt;
}

void Index::append_path(std::string& out, uint32_t folder) const {
  std::array<std::string_view, max_folder_depth> names;
  size_t depth = 0;
  while (folder != 0) {
    require(depth < names.size(), "the index's folders are nested too deeply");
    const FolderRow row = this->folder(folder);
    names[depth++] = text(row.name);
    folder = row.parent;
  }
  while (depth > 0) out.append(names[--depth]).push_back('/');
}

std::optional<Index::ScannedFile> Index::scanned_file(std::string_view path) const {
  const auto found =
      bisect(header_.files, path, [&](uint32_t at) { return text(row<FileRow>(files_, at).path); });
  if (!found) return std::nullopt;
  const auto file = row<FileRow>(files_, *found);
  return ScannedFile{file.stamp, static_cast<uint8_t>(file.family),
                     heap_.slice(file.records.offset, text(file.records).size())};
}

}  // namespace mipfs
