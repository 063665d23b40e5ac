#include "cache/safe_text.hpp"
#include "cli/commands.hpp"
#include "cli/selection.hpp"
#include "cli/source.hpp"
#include "cli/terminal.hpp"
#include "fs/tree.hpp"

namespace mipfs {
namespace {

/// A line for each cell that is not empty.
class FieldList final : public CellSink {
 public:
  FieldList(std::string& out, std::span<const std::string_view> names) : out_(out), names_(names) {}

  void text(std::string_view text) override {
    if (!text.empty()) out_ += fmt::format("{:8}{}\n", names_.front(), printable(text));
    names_ = names_.subspan(1);
  }
  void number(uint64_t number) override { text(std::to_string(number)); }

 private:
  std::string& out_;
  std::span<const std::string_view> names_;
};

uint32_t find_texture(const Tree& tree, const std::string& path) {
  if (const auto node = tree.resolve(path); node && node->shows_pixels()) return node->index;
  const std::vector<uint32_t> matches = select_textures(tree.install().index(), path);
  if (matches.size() == 1) return matches.front();
  if (matches.empty()) throw std::runtime_error(no_match(tree.install().index(), path));
  throw std::runtime_error(
      fmt::format("'{}' matches {} textures; give one path that 'mipfs list' prints", path, matches.size()));
}

void append_files(std::string& out, const Tree& tree, uint32_t texture) {
  out += "\nFiles\n";
  for (size_t view = 0; view < views().size(); ++view) {
    const std::vector<Node> files = tree.files_of(static_cast<uint8_t>(view), texture);
    if (files.empty()) continue;
    const Node first = files.front();
    out += first.kind == Node::Kind::part
               ? fmt::format("  {}/ ({})\n", tree.path(tree.parent(first)), counted(files.size(), "file"))
               : fmt::format("  {} ({})\n", tree.path(first), counted(tree.attributes(first).size, "byte"));
  }
}

void append_levels(std::string& out, const Texture& texture) {
  const TextureInfo& info = texture.info;
  constexpr std::string_view row = "{:>7}  {:>3}  {:>15}  {:>10}  {}\n";
  out += "\nLevels\n" + fmt::format(row, "layer", "mip", "pixels", "bytes", "stored from");
  for (uint32_t layer = 0; layer < info.layers; ++layer) {
    for (uint32_t level = 0; level < info.mips; ++level) {
      std::string pixels = fmt::format("{}x{}", info.level_width(level), info.level_height(level));
      if (info.shape == Shape::volume) pixels += fmt::format("x{}", info.level_depth(level));
      out += fmt::format(row, layer, level, pixels, info.level_bytes(level),
                         printable(texture.pixels->origin(info.level_offset(layer, level))));
    }
  }
}

}  // namespace

ExitCode run_info(const Arguments& arguments) {
  const Options options = parse_command_options(arguments.options);
  const auto install = open_source(find_source(arguments.source), options.install);
  const Tree tree(*install, options.view);
  const uint32_t texture = find_texture(tree, arguments.target);

  std::string text;
  FieldList fields(text, tree.catalog().columns);
  tree.catalog().row(texture, fields);
  append_files(text, tree, texture);
  append_levels(text, install->open(texture));
  print(text);
  return ExitCode::success;
}

}  // namespace mipfs
