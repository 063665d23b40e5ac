#include "fs/catalog.hpp"

#include "formats/core/text.hpp"

namespace mipfs {
namespace {

constexpr auto catalog_columns =
    std::to_array<std::string_view>({"path", "width", "height", "depth", "layers", "mips", "shape", "format",
                                     "bytes", "game", "source", "id", "guid", "tier", "notes"});
constexpr auto problem_columns = std::to_array<std::string_view>({"source", "entry", "reason"});

void append_guid(std::string& out, const Guid& guid) {
  if (guid == Guid{}) return;
  constexpr std::string_view digits = "0123456789abcdef";
  std::array<char, 36> text{};
  char* next = text.data();
  for (size_t at = 0; at < guid.size(); ++at) {
    if (at == 4 || at == 6 || at == 8 || at == 10) *next++ = '-';
    *next++ = digits[guid[at] >> 4U];
    *next++ = digits[guid[at] & 15U];
  }
  out.append(text.data(), text.size());
}

/// `scratch` saves an allocation for each row.
bool is_likely_placeholder(const FoundTexture& texture, std::string& scratch) {
  if (std::max(texture.info.width, texture.info.height) <= 8) return true;
  scratch = texture.name;
  for (char& c : scratch) c = ascii_lower(c);
  constexpr auto words =
      std::to_array<std::string_view>({"default", "testb", "flat", "placeholder", "debug", "missing"});
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return scratch.find(word) != std::string::npos; });
}

void catalog_row(const Install& install, DdsStyle style, uint32_t index, CellSink& cells) {
  const TextureRow row = install.index().texture(index);
  const FoundTexture texture = install.index().record(row).texture();
  const TextureInfo& info = texture.info;

  std::string text;
  text.reserve(255);
  text = "dds/";
  install.index().append_path(text, row.folder);
  cells.text(text.append(install.index().text(row.name)).append(".dds"));
  for (const uint32_t number : {info.width, info.height, info.depth, info.layers, info.mips})
    cells.number(number);
  cells.text(name_of(info.shape));
  cells.text(info.format().name);
  cells.number(dds_size(info, style));
  cells.text(texture.game);
  cells.text(install.file(row.file).path);
  cells.text(texture.id);
  text.clear();
  append_guid(text, texture.guid);
  cells.text(text);
  if (texture.tier == 0) {
    cells.text("");
  } else {
    cells.number(texture.tier);
  }
  const bool placeholder = is_likely_placeholder(texture, text);
  text = texture.notes;
  if (placeholder) text += text.empty() ? "likely-placeholder" : ",likely-placeholder";
  cells.text(text);
}

}  // namespace

Table catalog_table(const Install& install, DdsStyle style) {
  return {"catalog.tsv", catalog_columns, install.index().texture_count(),
          [&install, style](uint32_t row, CellSink& cells) { catalog_row(install, style, row, cells); }};
}

Table problems_table(const Install& install) {
  const Index& index = install.index();
  return {"problems.tsv", problem_columns, index.problem_count(), [&index](uint32_t row, CellSink& cells) {
            const ProblemRow problem = index.problem(row);
            for (const HeapRange cell : {problem.source, problem.entry, problem.reason})
              cells.text(index.text(cell));
          }};
}

}  // namespace mipfs
