#include "cli/selection.hpp"

#include <fnmatch.h>

#include <numeric>

#include "cache/safe_text.hpp"
#include "fs/views.hpp"

namespace mipfs {
namespace {

/// The glob as it stands and without a view's folder and extension, since those may also be part of a name.
std::vector<std::string> readings_of(std::string_view glob) {
  if (glob.starts_with("./")) glob.remove_prefix(2);
  if (glob.ends_with('/')) glob.remove_suffix(1);
  std::vector<std::string> readings(1);
  append_folded(readings[0], printable(glob));
  const auto add = [&](std::string reading) {
    if (std::ranges::count(readings, reading) == 0) readings.push_back(std::move(reading));
  };
  // These loops go over copies, since they add to the list.
  for (const View& view : views()) {
    for (const std::string& reading : std::vector(readings)) {
      if (reading.ends_with(view.extension)) add(reading.substr(0, reading.size() - view.extension.size()));
    }
  }
  for (const std::string& reading : std::vector(readings)) {
    const std::string first = reading.substr(0, reading.find('/'));
    if (std::ranges::count(views(), first, &View::name) == 0) continue;
    add(first == reading ? "*" : reading.substr(first.size() + 1));
  }
  return readings;
}

}  // namespace

std::vector<uint32_t> select_textures(const Index& index, const std::string& glob) {
  std::vector<uint32_t> selected(index.texture_count());
  std::iota(selected.begin(), selected.end(), 0U);
  if (glob.empty()) return selected;

  const std::vector<std::string> readings = readings_of(glob);
  std::string path;
  std::string folded;
  std::erase_if(selected, [&](uint32_t texture) {
    const TextureRow row = index.texture(texture);
    path.clear();
    index.append_path(path, row.folder);
    folded.clear();
    append_folded(folded, path.append(index.text(row.name)));
    const char* name = folded.c_str() + (folded.rfind('/') + 1);
    return std::ranges::none_of(readings, [&](const std::string& reading) {
      // A path as it stands always matches, even with a `[` in it.
      return reading == folded || fnmatch(reading.c_str(), folded.c_str(), FNM_LEADING_DIR) == 0 ||
             fnmatch(reading.c_str(), name, 0) == 0;
    });
  });
  return selected;
}

std::string no_match(const Index& index, const std::string& glob) {
  if (index.texture_count() == 0) return "no texture can be shown; 'mipfs check' says why";
  const std::string wider = "*" + glob + "*";
  return fmt::format("no texture matches '{}'{}", glob,
                     select_textures(index, wider).empty() ? "" : fmt::format("; try '{}'", wider));
}

}  // namespace mipfs
