#pragma once

#include <string>
#include <string_view>

// Helpers for the ASCII parts of names and paths. Archives use both `/` and `\` as separators.
namespace mipfs {

constexpr char ascii_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
std::string ascii_lower(std::string_view text);

bool equals_ignoring_case(std::string_view a, std::string_view b);
bool starts_with_ignoring_case(std::string_view text, std::string_view prefix);
bool ends_with_ignoring_case(std::string_view text, std::string_view suffix);

/// "a/b" for "a/b/c.d", and empty for "c.d".
std::string_view parent_of(std::string_view path);
/// "c.d" for "a/b/c.d".
std::string_view file_name_of(std::string_view path);
/// ".d" for "a/b/c.d", and empty for "a.b/c" and ".d".
std::string_view extension_of(std::string_view path);
/// "a/b/c" for "a/b/c.d".
std::string_view without_extension(std::string_view path);
/// "c" for "a/b/c.d".
std::string_view stem_of(std::string_view path);

}  // namespace mipfs
