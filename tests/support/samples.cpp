#include "tests/support/samples.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>

namespace mipfs::testing {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    parts.emplace_back(text.substr(0, end));
  }
  parts.emplace_back(text);
  return parts;
}

}  // namespace

std::filesystem::path sample_path(const std::filesystem::path& below) { return MIPFS_SAMPLES / below; }

Table parse_table(std::string_view text) {
  Table table;
  std::vector<std::string> columns;
  for (const std::string& line : split(text, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    const std::vector<std::string> cells = split(line, '\t');
    if (columns.empty()) {
      columns = cells;
      continue;
    }
    EXPECT_EQ(cells.size(), columns.size()) << line;
    auto& row = table.emplace_back();
    for (size_t at = 0; at < std::min(cells.size(), columns.size()); ++at) row[columns[at]] = cells[at];
  }
  return table;
}

std::string sha256_of(Bytes bytes) {
  std::array<uint8_t, SHA256_DIGEST_LENGTH> digest{};
  SHA256(bytes.data(), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace mipfs::testing
