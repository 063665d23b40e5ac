#pragma once

#include <mutex>
#include <optional>

#include "cache/install.hpp"
#include "fs/node.hpp"
#include "fs/table.hpp"
#include "fs/views.hpp"

namespace mipfs {

struct Attributes {
  bool is_folder = false;
  uint64_t size = 0;
  timespec modified{};
};

/// The mounted tree, free of FUSE. It never changes, and any number of threads may use it.
class Tree {
 public:
  Tree(const Install& install, const ViewOptions& options);

  const Install& install() const { return install_; }
  const Table& catalog() const { return tables_[0].table; }
  const Table& problems() const { return tables_[1].table; }

  /// Decodes nothing. For a table, the first call formats all its rows.
  Attributes attributes(Node node) const;
  std::optional<Node> lookup(Node folder, std::string_view name) const;
  /// A path from the root, with `/` between its names.
  std::optional<Node> resolve(std::string_view path) const;
  Node parent(Node node) const;
  std::string path(Node node) const;

  /// `resume` is the position at which to go on after this entry. Returning false stops the listing.
  using Visit = std::function<bool(std::string_view name, Node node, uint64_t resume)>;
  void list(Node folder, uint64_t position, const Visit& visit) const;

  /// The files that show one texture in one view: none, one, or its parts.
  std::vector<Node> files_of(uint8_t view, uint32_t texture) const;
  /// The next file of the same view, in the order in which a walk meets them.
  std::optional<Node> next_file(Node file) const;

  TextureInfo info(uint32_t texture) const;
  SourcePtr open(Node file) const;
  /// For several files of one texture, which then share what it has decoded.
  SourcePtr open(Node file, const Texture& texture) const;

  /// The size of all files under `dds/`.
  uint64_t dds_bytes() const;

 private:
  struct TableFile {
    explicit TableFile(Table rows) : table(std::move(rows)) {}
    Table table;
    mutable std::once_flag made;
    mutable SourcePtr file;
  };

  std::optional<Node> lookup_in_folder(Node folder, std::string_view name) const;
  /// Appends nothing for the root.
  void append_name(std::string& out, Node node) const;

  const Install& install_;
  const Index& index_;
  ViewOptions options_;
  std::array<TableFile, 2> tables_;
  std::vector<Node> root_entries_;
  mutable std::once_flag summed_;
  mutable uint64_t dds_bytes_ = 0;
};

}  // namespace mipfs
