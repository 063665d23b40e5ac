#include "fs/tree.hpp"

#include "fs/catalog.hpp"

namespace mipfs {
namespace {

using Kind = Node::Kind;

const View& view_of(Node node) {
  require(node.view < views().size(), "there is no view {}", node.view);
  return views()[node.view];
}

Node part_of(Node texture, uint32_t part) {
  return {texture.view, texture.index, Kind::part, static_cast<uint16_t>(part)};
}

std::optional<std::string_view> stem_in(const View& view, std::string_view name) {
  if (!name.ends_with(view.extension)) return std::nullopt;
  return name.substr(0, name.size() - view.extension.size());
}

/// Folders with nothing beneath them do not appear.
bool shows(const View& view, const FolderRow& folder) {
  return !view.floats_only || folder.float_textures > 0;
}

}  // namespace

Tree::Tree(const Install& install, const ViewOptions& options)
    : install_(install),
      index_(install.index()),
      options_(options),
      tables_{TableFile(catalog_table(install, options.dds_style)), TableFile(problems_table(install))} {
  for (uint32_t table = 0; table < tables_.size(); ++table) root_entries_.push_back({0, table, Kind::table});
  for (size_t view = 0; view < views().size(); ++view) {
    root_entries_.push_back({static_cast<uint8_t>(view), 0, Kind::folder});
  }
}

TextureInfo Tree::info(uint32_t texture) const {
  return index_.record(index_.texture(texture)).texture_info();
}

Attributes Tree::attributes(Node node) const {
  if (node.shows_pixels()) {
    const TextureRow row = index_.texture(node.index);
    const TextureInfo texture = index_.record(row).texture_info();
    const View& view = view_of(node);
    const bool is_folder = node.kind == Kind::texture && view.parts(texture) > 0;
    return {is_folder, is_folder ? 0 : view.size(texture, node.part, options_),
            install_.file(row.newest_file).modified};
  }
  Attributes attributes{.is_folder = node.kind != Kind::table};
  if (!attributes.is_folder) attributes.size = open(node)->size();
  if (index_.texture_count() > 0) {
    attributes.modified =
        install_.file(index_.folder(node.kind == Kind::folder ? node.index : 0).newest_file).modified;
  }
  return attributes;
}

std::optional<Node> Tree::lookup(Node folder, std::string_view name) const {
  if (folder.kind == Kind::root) {
    const auto found = std::ranges::find(root_entries_, name, [this](Node entry) { return path(entry); });
    return found == root_entries_.end() ? std::nullopt : std::optional(*found);
  }
  if (folder.kind == Kind::folder) return lookup_in_folder(folder, name);
  if (folder.kind != Kind::texture) return std::nullopt;

  const View& view = view_of(folder);
  const TextureInfo texture = info(folder.index);
  const auto stem = stem_in(view, name);
  if (!stem) return std::nullopt;
  const auto part =
      bisect(view.parts(texture), *stem, [&](uint32_t at) { return view.part_name(texture, at); });
  return part ? std::optional(part_of(folder, *part)) : std::nullopt;
}

std::optional<Node> Tree::lookup_in_folder(Node folder, std::string_view name) const {
  const View& view = view_of(folder);
  const FolderRow row = index_.folder(folder.index);
  for (const bool in_parts : {false, true}) {
    const auto stem = in_parts ? name : stem_in(view, name);
    const auto found = stem ? index_.find_texture(row, *stem) : std::nullopt;
    if (!found) continue;
    const TextureInfo texture = info(*found);
    if (view.shows(texture) && (view.parts(texture) > 0) == in_parts)
      return Node{folder.view, *found, Kind::texture};
  }
  const auto found = index_.find_folder(row, name);
  if (!found || !shows(view, index_.folder(*found))) return std::nullopt;
  return Node{folder.view, *found, Kind::folder};
}

std::optional<Node> Tree::resolve(std::string_view path) const {
  std::optional<Node> node = Node{};
  while (node && !path.empty()) {
    const std::string_view name = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(path.size(), name.size() + 1));
    if (!name.empty() && name != ".") node = lookup(*node, name);
  }
  return node;
}

Node Tree::parent(Node node) const {
  if (node.kind == Kind::part) return {node.view, node.index, Kind::texture};
  if (node.kind == Kind::texture) return {node.view, index_.texture(node.index).folder, Kind::folder};
  if (node.kind == Kind::folder && node.index != 0)
    return {node.view, index_.folder(node.index).parent, Kind::folder};
  return {};
}

void Tree::append_name(std::string& out, Node node) const {
  if (node.kind == Kind::table) {
    out += tables_.at(node.index).table.file_name;
  } else if (node.kind == Kind::folder) {
    out += node.index == 0 ? view_of(node).name : index_.text(index_.folder(node.index).name);
  } else if (node.kind == Kind::texture) {
    out += index_.text(index_.texture(node.index).name);
    if (view_of(node).parts(info(node.index)) == 0) out += view_of(node).extension;
  } else if (node.kind == Kind::part) {
    out.append(view_of(node).part_name(info(node.index), node.part)).append(view_of(node).extension);
  }
}

std::string Tree::path(Node node) const {
  const Node above = parent(node);
  std::string out;
  if (above.kind == Kind::folder) {
    out.append(view_of(node).name).push_back('/');
    index_.append_path(out, above.index);
  } else if (above.kind == Kind::texture) {
    out = path(above) + '/';
  }
  append_name(out, node);
  return out;
}

void Tree::list(Node folder, uint64_t position, const Visit& visit) const {
  std::string name;
  const auto offer = [&](Node node) {
    name.clear();
    append_name(name, node);
    return visit(name, node, position + 1);
  };
  if (folder.kind == Kind::root) {
    while (position < root_entries_.size() && offer(root_entries_[position])) ++position;
  } else if (folder.kind == Kind::texture) {
    const uint32_t parts = view_of(folder).parts(info(folder.index));
    while (position < parts && offer(part_of(folder, static_cast<uint32_t>(position)))) ++position;
  } else if (folder.kind == Kind::folder) {
    const View& view = view_of(folder);
    const FolderRow row = index_.folder(folder.index);
    for (; position < row.textures; ++position) {
      const Node texture{folder.view, row.first_texture + static_cast<uint32_t>(position), Kind::texture};
      if ((!view.floats_only || view.shows(info(texture.index))) && !offer(texture)) return;
    }
    for (; position - row.textures < row.folders; ++position) {
      const Node below{folder.view, row.first_folder + static_cast<uint32_t>(position - row.textures),
                       Kind::folder};
      if (shows(view, index_.folder(below.index)) && !offer(below)) return;
    }
  }
}

std::vector<Node> Tree::files_of(uint8_t view, uint32_t texture) const {
  const Node node{view, texture, Kind::texture};
  const TextureInfo described = info(texture);
  if (!view_of(node).shows(described)) return {};
  std::vector<Node> files(std::max(1U, view_of(node).parts(described)), node);
  for (uint32_t part = 0; part < view_of(node).parts(described); ++part) files[part] = part_of(node, part);
  return files;
}

std::optional<Node> Tree::next_file(Node file) const {
  const View& view = view_of(file);
  if (file.part + 1U < view.parts(info(file.index))) return part_of(file, file.part + 1U);
  for (Node next{file.view, file.index + 1, Kind::texture}; next.index < index_.texture_count();
       ++next.index) {
    const TextureInfo texture = info(next.index);
    if (view.shows(texture)) return view.parts(texture) > 0 ? part_of(next, 0) : next;
  }
  return std::nullopt;
}

SourcePtr Tree::open(Node file) const {
  if (file.shows_pixels()) return open(file, install_.open(file.index));
  const TableFile& table = tables_.at(file.index);
  std::call_once(table.made, [&] { table.file = table_file(table.table); });
  return table.file;
}

SourcePtr Tree::open(Node file, const Texture& texture) const {
  return view_of(file).open(texture, file.part, options_);
}

uint64_t Tree::dds_bytes() const {
  std::call_once(summed_, [this] {
    uint64_t sum = 0;
    for (uint32_t at = 0; at < index_.texture_count(); ++at) sum += dds_size(info(at), options_.dds_style);
    dds_bytes_ = sum;
  });
  return dds_bytes_;
}

}  // namespace mipfs
