#pragma once

#include <optional>

#include "cache/index_layout.hpp"
#include "cache/records.hpp"

namespace mipfs {

/// Reads an index where it lies. The checksum catches damage; beyond that, every access is checked, and
/// throws a `FormatError` if the index makes no sense.
class Index {
 public:
  /// Throws a `FormatError` unless the header, the size and the checksum agree.
  explicit Index(const SharedBytes& bytes);

  const IndexKeys& keys() const { return header_.keys; }
  uint32_t folder_count() const { return header_.folders; }
  uint32_t texture_count() const { return header_.textures; }
  uint32_t problem_count() const { return header_.problems; }

  FolderRow folder(uint32_t index) const;
  TextureRow texture(uint32_t index) const { return row<TextureRow>(textures_, index); }
  ProblemRow problem(uint32_t index) const { return row<ProblemRow>(problems_, index); }
  std::string_view text(HeapRange range) const;
  Record record(const TextureRow& texture) const { return {heap_, texture.record}; }

  std::optional<uint32_t> find_folder(const FolderRow& parent, std::string_view name) const;
  std::optional<uint32_t> find_texture(const FolderRow& parent, std::string_view name) const;

  /// Appends the folder's path, with a `/` after each name. Nothing for the root.
  void append_path(std::string& out, uint32_t folder) const;

  struct ScannedFile {
    uint64_t stamp;
    uint8_t family;
    SharedBytes records;
  };
  std::optional<ScannedFile> scanned_file(std::string_view path) const;

 private:
  template <typename Row>
  static Row row(Bytes table, uint32_t index) {
    require(index < table.size() / sizeof(Row), "the index has no row {}", index);
    return load<Row>(table.data() + size_t{index} * sizeof(Row));
  }

  IndexHeader header_{};
  Bytes files_;
  Bytes folders_;
  Bytes textures_;
  Bytes problems_;
  SharedBytes heap_;  ///< keeps all of it alive
};

/// The position of `name` among `count` names in rising order.
template <typename NameAt>
std::optional<uint32_t> bisect(uint32_t count, std::string_view name, const NameAt& name_at) {
  for (uint32_t low = 0, high = count; low < high;) {
    const uint32_t middle = low + (high - low) / 2;
    const int order = name.compare(name_at(middle));
    if (order == 0) return middle;
    if (order < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return std::nullopt;
}

}  // namespace mipfs
