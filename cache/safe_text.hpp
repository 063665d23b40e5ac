#pragma once

#include <string>
#include <string_view>

// Text from an archive is untrusted. These make it fit for a path, a table or a terminal.
namespace mipfs {

/// Leaves room within a file system's 255 bytes for a clash suffix and an extension.
inline constexpr size_t max_name_bytes = 230;
inline constexpr size_t max_folder_depth = 64;
inline constexpr size_t max_folder_bytes = 2048;

/// One component of a path. Separators, control characters and bytes that are not UTF-8 become `_`.
/// A name that is too long is cut, and ends in a hash of the whole.
std::string safe_name(std::string_view name);

/// Safe names with `/` between them. Drive letters, `.`, `..` and empty components are dropped, so the
/// path cannot leave the folder it starts in. What is past the limits becomes one component.
std::string safe_folder(std::string_view path);

/// Equal for names that differ only in letter case. `name` is a safe one.
void append_folded(std::string& out, std::string_view name);

/// With `\xNN` for each byte of a control character, and for each that is not UTF-8.
std::string printable(std::string_view text);

/// Like `printable`, and a first character that would start a formula or a quotation is escaped too.
void append_cell(std::string& row, std::string_view text);

}  // namespace mipfs
