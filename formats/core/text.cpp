#include "formats/core/text.hpp"

#include <algorithm>
#include <cstring>

namespace mipfs {

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = ascii_lower(c);
  return lower;
}

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return ascii_lower(x) == ascii_lower(y); });
}

bool starts_with_ignoring_case(std::string_view text, std::string_view prefix) {
  return equals_ignoring_case(text.substr(0, prefix.size()), prefix);
}

bool ends_with_ignoring_case(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() &&
         equals_ignoring_case(text.substr(text.size() - suffix.size()), suffix);
}

std::string_view parent_of(std::string_view path) {
  const size_t name_at = path.size() - file_name_of(path).size();
  return path.substr(0, name_at == 0 ? 0 : name_at - 1);
}

std::string_view file_name_of(std::string_view path) {
  // A scan does this several times for each entry, and `rfind` goes a byte at a time.
  for (const char separator : {'/', '\\'}) {
    const void* last = path.empty() ? nullptr : memrchr(path.data(), separator, path.size());
    if (last != nullptr) path = {static_cast<const char*>(last) + 1, path.end()};
  }
  return path;
}

std::string_view extension_of(std::string_view path) {
  for (size_t at = path.size(); at-- > 1;) {
    if (path[at] == '/' || path[at] == '\\') break;
    if (path[at] == '.') return path[at - 1] == '/' || path[at - 1] == '\\' ? "" : path.substr(at);
  }
  return {};
}

std::string_view without_extension(std::string_view path) {
  return path.substr(0, path.size() - extension_of(path).size());
}

std::string_view stem_of(std::string_view path) { return without_extension(file_name_of(path)); }

}  // namespace mipfs
