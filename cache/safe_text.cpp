#include "cache/safe_text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "formats/codecs/checksum.hpp"
#include "formats/core/text.hpp"

namespace mipfs {
namespace {

struct Character {
  size_t size;
  utf8proc_int32_t code;  ///< negative for a byte that is not UTF-8
};

Character first_of(std::string_view text) {
  utf8proc_int32_t code = -1;
  const auto size =
      utf8proc_iterate(bytes_of(text).data(), static_cast<utf8proc_ssize_t>(text.size()), &code);
  return size > 0 ? Character{static_cast<size_t>(size), code} : Character{1, -1};
}

/// Line separators count, and so do the marks that reverse the direction of what follows.
bool is_control(utf8proc_int32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

/// Nearly all text is. Having no early exit lets the compiler test many bytes at once.
bool is_plain_ascii(std::string_view text) {
  unsigned char other = 0;
  for (const char c : text)
    other |= static_cast<unsigned char>(static_cast<unsigned char>(c - ' ') > '~' - ' ');
  return other == 0;
}

template <typename Replace>
void append_without_controls(std::string& out, std::string_view text, const Replace& replace) {
  if (is_plain_ascii(text)) {
    out.append(text);
    return;
  }
  while (!text.empty()) {
    const Character character = first_of(text);
    const std::string_view bytes = text.substr(0, character.size);
    out.append(is_control(character.code) ? replace(bytes) : bytes);
    text.remove_prefix(character.size);
  }
}

std::string escaped(std::string_view bytes) {
  std::string text;
  for (const uint8_t byte : bytes_of(bytes)) text += fmt::format("\\x{:02X}", byte);
  return text;
}

bool names_no_folder(std::string_view part) {
  const bool is_drive =
      part.size() == 2 && part[1] == ':' && ascii_lower(part[0]) >= 'a' && ascii_lower(part[0]) <= 'z';
  return part.empty() || part == "." || part == ".." || is_drive;
}

}  // namespace

std::string safe_name(std::string_view name) {
  std::string safe;
  append_without_controls(safe, name, [](std::string_view) { return std::string_view("_"); });
  for (char& c : safe) c = c == '/' || c == '\\' ? '_' : c;
  if (safe.empty() || safe == "." || safe == "..") safe += '_';
  if (safe.size() > max_name_bytes) {
    const std::string hash = fmt::format("~{:08x}", static_cast<uint32_t>(hash_of(name)));
    size_t size = max_name_bytes - hash.size();
    while ((safe[size] & 0xC0) == 0x80) --size;  // not in the middle of a character
    safe.resize(size);
    safe += hash;
  }
  return safe;
}

std::string safe_folder(std::string_view path) {
  std::string safe;
  for (size_t depth = 1; !path.empty();) {
    const bool last = depth == max_folder_depth || safe.size() + 2 * (max_name_bytes + 1) > max_folder_bytes;
    const auto* end =
        last ? path.end() : std::ranges::find_if(path, [](char c) { return c == '/' || c == '\\'; });
    const std::string_view part(path.begin(), end);
    path.remove_prefix(std::min(path.size(), part.size() + 1));
    if (names_no_folder(part)) continue;
    safe.append(depth++ == 1 ? "" : "/").append(safe_name(part));
  }
  return safe;
}

void append_folded(std::string& out, std::string_view name) {
  if (is_plain_ascii(name)) {
    const size_t start = out.size();
    out.append(name);
    for (char& c : std::span(out).subspan(start)) c = ascii_lower(c);
    return;
  }
  while (!name.empty()) {
    const Character character = first_of(name);
    std::array<uint8_t, 4> lower{};
    const auto size = utf8proc_encode_char(utf8proc_tolower(character.code), lower.data());
    out.append(as_text(lower).substr(0, static_cast<size_t>(size)));
    name.remove_prefix(character.size);
  }
}

std::string printable(std::string_view text) {
  std::string out;
  append_without_controls(out, text, escaped);
  return out;
}

void append_cell(std::string& row, std::string_view text) {
  if (!text.empty() && std::string_view("=+-@\" ").find(text[0]) != std::string_view::npos) {
    row += escaped(text.substr(0, 1));
    text.remove_prefix(1);
  }
  append_without_controls(row, text, escaped);
}

}  // namespace mipfs
