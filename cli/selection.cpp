#include "cli/selection.hpp"

#include <fnmatch.h>

#include <numeric>

#include "cache/safe_text.hpp"
#include "fs/views.hpp"

namespace mipfs {
namespace {

/// One way to understand a glob. It may always match a texture's whole path.
struct Reading {
  std::string text;
  bool may_be_folder = true;
  bool may_be_name = true;

  /// Whether the glob had a view's folder and extension around just this path.
  bool is_path_of(const std::string& path) const { return !may_be_folder && !may_be_name && text == path; }

  bool matches(const std::string& path) const {
    const char* name = path.c_str() + (path.rfind('/') + 1);
    // A path as it stands always matches, even with a `[` in it.
    return text == path || fnmatch(text.c_str(), path.c_str(), may_be_folder ? FNM_LEADING_DIR : 0) == 0 ||
           (may_be_name && fnmatch(text.c_str(), name, 0) == 0);
  }
};

/// The glob as it stands and without a view's folder and extension, since those may also be part of a name.
/// The reading that leaves out the most comes last.
std::vector<Reading> readings_of(std::string_view glob) {
  if (glob.starts_with("./")) glob.remove_prefix(2);
  if (glob.ends_with('/')) glob.remove_suffix(1);
  std::string whole;
  append_folded(whole, printable(glob));
  std::vector<Reading> readings{{whole}};
  for (const View& view : views()) {
    if (!whole.ends_with(view.extension)) continue;
    readings.push_back(
        {.text = whole.substr(0, whole.size() - view.extension.size()), .may_be_folder = false});
    break;
  }
  const std::string first = whole.substr(0, whole.find('/'));
  if (std::ranges::count(views(), first, &View::name) == 0) return readings;
  for (const Reading& reading : std::vector(readings)) {
    readings.push_back({.text = first == whole ? "*" : reading.text.substr(first.size() + 1),
                        .may_be_folder = reading.may_be_folder,
                        .may_be_name = false});
  }
  return readings;
}

}  // namespace

std::vector<uint32_t> select_textures(const Index& index, const std::string& glob) {
  std::vector<uint32_t> selected(index.texture_count());
  std::iota(selected.begin(), selected.end(), 0U);
  if (glob.empty()) return selected;

  const std::vector<Reading> readings = readings_of(glob);
  std::string path;
  std::string folded;
  std::optional<uint32_t> exact;
  std::erase_if(selected, [&](uint32_t texture) {
    const TextureRow row = index.texture(texture);
    path.clear();
    index.append_path(path, row.folder);
    folded.clear();
    append_folded(folded, path.append(index.text(row.name)));
    if (readings.back().is_path_of(folded)) exact = texture;
    return std::ranges::none_of(readings, [&](const Reading& reading) { return reading.matches(folded); });
  });
  return exact ? std::vector{*exact} : selected;
}

std::string no_match(const Index& index, const std::string& glob) {
  if (index.texture_count() == 0) return "no texture can be shown; 'mipfs check' says why";
  const std::string wider = "*" + glob + "*";
  return fmt::format("no texture matches '{}'{}", glob,
                     select_textures(index, wider).empty() ? "" : fmt::format("; try '{}'", wider));
}

}  // namespace mipfs
