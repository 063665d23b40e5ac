#include "formats/forza/contents_list.hpp"

#include <algorithm>

#include "formats/core/text.hpp"
#include "formats/forza/entry_scanner.hpp"

namespace mipfs::forza {
namespace {

/// The largest list has 45 MB, so it is read in pieces. No line is anywhere near this long.
constexpr size_t piece_size = 128 << 10;

/// A line is `<build machine's folder>\zipcache\pc\<path>|<group>`, or just `<name>|<group>`.
std::string_view without_group(std::string_view line) {
  line = line.substr(0, line.rfind('|'));
  return line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

std::string_view below_media(std::string_view path) {
  constexpr std::string_view mark = R"(\zipcache\pc\)";
  for (size_t at = path.find('\\'); at != std::string_view::npos; at = path.find('\\', at + 1)) {
    if (starts_with_ignoring_case(path.substr(at), mark)) return path.substr(at + mark.size());
  }
  constexpr std::string_view tag = "<PREZIPPED>";
  return path.starts_with(tag) ? path.substr(tag.size()) : path;
}

}  // namespace

std::deque<NamedEntry> read_contents_list(const ByteSource& list, size_t count) {
  std::deque<NamedEntry> entries;
  size_t lines = 0;
  for (uint64_t position = 0; position < list.size();) {
    const SharedBytes piece = list.view(position, std::min<uint64_t>(piece_size, list.size() - position));
    std::string_view text = as_text(piece);
    require(text.find('\0') == std::string_view::npos, "it is not ASCII or UTF-8 text");
    if (position + text.size() < list.size()) text = text.substr(0, text.rfind('\n') + 1);
    require(!text.empty(), "it has a line of more than {} bytes", piece_size);
    position += text.size();
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(text.size(), line.size() + 1));
      const std::string_view path = without_group(line);
      if (path.empty()) continue;  // an editor's blank line names nothing
      require(lines < count, "it has more lines than the archive's {} entries", count);
      if (kind_of(path) != EntryKind::other) entries.push_back({lines, std::string(below_media(path))});
      ++lines;
    }
  }
  require(lines == count, "it has {} lines for the archive's {} entries", lines, count);
  return entries;
}

}  // namespace mipfs::forza
